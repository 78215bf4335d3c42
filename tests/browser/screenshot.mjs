// Takes the README's picture: a worked kernel, judged by the real worker. Run `make screenshot`.
import { test } from "node:test";
import { button, paste, see, startSite, workedKernel } from "./support.mjs";

const [picture] = process.argv.slice(2);

test(`the workspace is pictured in ${picture}`, async (t) => {
  const site = await startSite({ worker: true });
  const page = await site.open(t, "/problems/transpose", { as: await site.stack.user("learner") });
  t.after(() => site.stop());
  await paste(page, workedKernel("transpose/02-lds-tile.hip"));
  await button(page, "Submit").click();
  await see(page, "Your best is number");
  await page.locator(".findings .line-link").last().click();
  await page.locator(".console .tab-panel").evaluate((panel) => panel.scrollTo(0, 0));
  await page.mouse.move(0, 0);
  await page.screenshot({ path: picture, caret: "initial" });
});
