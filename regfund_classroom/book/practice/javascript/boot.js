// Starts `kernel.py`. The browser's worker and the build's trial both come this way.
import { loadPyodide } from "pyodide";
import createPyodideModule from "pyodide/pyodide.asm.mjs";

const START = `
from regfund_classroom.book.practice import absent, kernel
absent.refuse_imports()
kernel.Kernel
`;

/** `archives` are promises of zips of Python packages. Returns the class `Kernel`. */
export async function boot(indexURL, archives) {
  const loading = loadPyodide({ indexURL, createPyodideModule, stdin: () => null });
  const [python, ...zips] = await Promise.all([loading, ...archives]);
  const extractDir = python.runPython("import site; site.getsitepackages()[0]");
  for (const zip of zips) python.unpackArchive(new Uint8Array(zip), "zip", { extractDir });
  const Kernel = python.runPython(START);
  // Safari can end a worker only while it is in JavaScript. This makes every loop go there often.
  python.setInterruptBuffer(new Uint8Array(1));
  return Kernel;
}
