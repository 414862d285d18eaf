// A client for `foldlog pipe`. Replies come in the order of the requests, so a queue of promises is all it takes.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";

export function open(file, collection) {
  const child = spawn("foldlog", ["pipe", file, "-c", collection], { stdio: ["pipe", "pipe", "inherit"] });
  const closed = once(child, "close");
  const waiting = [];
  createInterface({ input: child.stdout })
    .on("line", (line) => waiting.shift().resolve(JSON.parse(line)))
    .on("close", () => waiting.forEach(({ reject }) => reject(new Error("foldlog stopped"))));
  return {
    /** Resolves once the write is on disk. A conflict is an answer; any other error is thrown. */
    async request(request) {
      child.stdin.write(JSON.stringify(request) + "\n");
      const reply = await new Promise((resolve, reject) => waiting.push({ resolve, reject }));
      if (!reply.ok && reply.error !== "conflict") throw new Error(reply.message);
      return reply;
    },
    /** Resolves once the file shows every write. */
    async close() {
      child.stdin.end();
      await closed;
    },
  };
}
