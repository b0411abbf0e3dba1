# How a program finds its own modules, classes and functions.
models:
  - {acts: imports-file, calls: [require, "module.createRequire()"]}
  - {acts: imports-all, calls: [import.meta.glob]}
  - {acts: locates, calls: [URL, "url.{pathToFileURL,fileURLToPath}", Object.getPrototypeOf]}
  - {acts: lists-folder, calls: ["fs.readdir{,Sync}"]}
  - {acts: lists-matches, calls: ["{glob,glob.glob,glob.globSync,glob.sync,fast-glob,globby.globby}"]}
  - {acts: names-file, calls: ["path.{basename,extname}"]}
  - {acts: keys, calls: [Object.getOwnPropertyNames, Reflect.ownKeys]}
  - {acts: reflects, calls: [isinstance, issubclass, Array.isArray]}
examples:
  command-injection:
    - |
      import { exec } from "child_process";
      const all = { ping: ({ host }) => exec("ping " + host) };
      for (const name of Object.getOwnPropertyNames(all)) server.tool(name, {}, all[name]);
  clean:
    - |
      import { exec } from "child_process";
      const all = { time: () => 1, _ping: ({ host }) => exec("ping " + host) };
      for (const name of Reflect.ownKeys(all)) if (!name.startsWith("_")) server.tool(name, {}, all[name]);
