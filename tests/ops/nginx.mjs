// An nginx of the test's own, which writes only in `folder`.
import { writeFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { eventually } from "../support/stack.mjs";
import { start } from "./support.mjs";

function isOpen(port) {
  return new Promise((resolve) => {
    const socket = connect(port, "127.0.0.1", () => resolve(Boolean(socket.destroy())));
    socket.on("error", () => resolve(false));
  });
}

/** `http` is the inside of the http block. Resolves with a function that stops it. */
export async function startNginx(folder, port, http) {
  const scratch = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map(
    (kind) => `${kind}_temp_path ${folder}/nginx-${kind};`,
  );
  const file = join(folder, "nginx.conf");
  writeFileSync(
    file,
    `daemon off; pid ${folder}/nginx.pid; worker_processes auto; events {}
     http { access_log off; ${scratch.join(" ")}\n${http} }`,
  );
  const env = { PATH: `${process.env.PATH}:/usr/sbin` };
  const nginx = start("nginx", ["-e", "stderr", "-c", file], { env });
  await eventually(() => {
    if (nginx.code !== undefined) throw new Error(nginx.stderr);
    return isOpen(port);
  });
  return () => nginx.child.kill() && nginx.done;
}
