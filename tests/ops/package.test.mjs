// The Debian package, unpacked in a temporary folder. `make install` lays out the same tree.
import assert from "node:assert/strict";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { ROOT } from "../support/stack.mjs";
import { run, sourceFor } from "./support.mjs";

const has = async (command) => (await run("sh", ["-c", `command -v ${command}`])).code === 0;

describe("the package", () => {
  const folder = mkdtempSync(join(tmpdir(), "wavejudge-"));
  const tree = join(folder, "tree");
  const file = join(folder, "wavejudge.deb");
  before(async () => {
    const built = await run(join(ROOT, "deploy/debian/build.sh"), ["0.0", file]);
    assert.equal(built.code, 0, built.stderr);
    assert.equal((await run("dpkg-deb", ["--extract", file, tree])).code, 0);
  });
  after(() => rmSync(folder, { recursive: true }));

  test("names what it needs, and has no link out of itself", async () => {
    const { stdout } = await run("dpkg-deb", ["--field", file, "Depends"]);
    for (const name of ["libpq5", "libseccomp2", "bubblewrap"]) assert.ok(stdout.includes(name));
    const outward = [tree, "-lname", "/*", "-o", "-path", "*/share/wavejudge/*", "-type", "l"];
    assert.equal((await run("find", outward)).stdout, "");
    assert.ok(existsSync(join(tree, "usr/share/wavejudge/web/index.html")));
  });

  test("judges with the checkout hidden", async () => {
    writeFileSync(join(folder, "add.hip"), sourceFor("accepted"));
    const hidden = ["--unshare-user", "--dev-bind", "/", "/", "--tmpfs", ROOT, "--chdir", folder];
    const judge = [join(tree, "usr/bin/wavejudge"), "run", "vector-add", "add.hip", "--device=emu"];
    const env = { WAVEJUDGE_CACHE: join(folder, "cache") };
    const { code, stdout, stderr } = await run("bwrap", [...hidden, ...judge], { env });
    assert.equal(code, 0, stdout + stderr);
  });

  test("has units that systemd accepts", async (context) => {
    if (!(await has("systemd-analyze"))) return context.skip("systemd is not installed");
    const units = join(tree, "usr/lib/systemd/system");
    const paths = readdirSync(units).map((name) => {
      const text = readFileSync(join(units, name), "utf8");
      writeFileSync(join(units, name), text.replace(/(?<=ExecStart=)(?=\/usr)/, tree));
      return join(units, name.replace("@", "@hip"));
    });
    const { code, stderr } = await run("systemd-analyze", ["verify", "--man=no", ...paths]);
    assert.deepEqual([code, stderr.match(/.*wavejudge.*/g)], [0, null]);
  });

  test("has an AppArmor profile that the parser accepts", async (context) => {
    if (!existsSync("/etc/apparmor.d/abi/4.0")) return context.skip("it needs AppArmor 4");
    const profile = join(tree, "usr/share/wavejudge/apparmor-profile");
    const flags = ["--skip-kernel-load", "--skip-cache", profile];
    const { code, stderr } = await run("/usr/sbin/apparmor_parser", flags);
    assert.equal(code, 0, stderr);
  });
});
