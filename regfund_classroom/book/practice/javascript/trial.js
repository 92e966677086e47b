// Gives the browser's Python the requests on standard input, and prints its replies.
import { readFile } from "node:fs/promises";
import process from "node:process";
import { json } from "node:stream/consumers";

import { boot } from "./boot.js";

const { folder, archives, sets } = await json(process.stdin);
const Kernel = await boot(folder, archives.map((path) => readFile(path)));
const ignore = () => {};
const replies = sets.map(({ script, requests }) => {
  const kernel = Kernel(script, ignore, ignore);
  return requests.map((request) => JSON.parse(kernel.reply(JSON.stringify(request))));
});
process.stdout.write(JSON.stringify(replies));
