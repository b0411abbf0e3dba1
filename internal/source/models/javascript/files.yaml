aliases: {fs/promises: fs, fs.promises: fs, fs-extra: fs, graceful-fs: fs, path/posix: path, path.posix: path, pathe: path, upath: path}
models:
  - sink: path
    calls:
      - "fs.{readFile,readdir,opendir,readlink,readJson,readJSON,mkdir,mkdirp,ensureDir}{,Sync}"
      - "fs.{createReadStream,watch}"
      - "{Bun.file,Deno.readFile,Deno.readTextFile,Deno.readDir}"
      - "{glob,glob.glob,glob.globSync,glob.sync,fast-glob,globby.globby}"
      - "{xlsx.readFile,exceljs.*.readFile,jimp.*.read,adm-zip,better-sqlite3,sqlite3.Database}"
      - "{yauzl.open,unzipper.Open.file,node-stream-zip,fluent-ffmpeg,pdf2json.*.loadPDF,fs.openAsBlob}"
      - "*.{sendFile,uploadFile,addLocalFile,addLocalFolder}"
  - {sink: path, effect: opens, calls: ["fs.open{,Sync}"]}
  - sink: path
    effect: writes
    calls:
      - "fs.{writeFile,appendFile,outputFile,writeJson,writeJSON,outputJson,truncate,chmod,chown}{,Sync}"
      - fs.createWriteStream
      - "{Bun.write,Deno.writeFile,Deno.writeTextFile,exceljs.*.writeFile,write-file-atomic}"
      - "*.{toFile,saveAs}"
  - {sink: path, effect: writes, arguments: [0, 1], calls: ["fs.{rename,copyFile,cp,copy,move,link,symlink}{,Sync}"]}
  - {sink: path, effect: writes, arguments: [1], calls: [xlsx.writeFile]}
  - {sink: path, effect: deletes, calls: ["fs.{unlink,rm,rmdir,remove,emptyDir}{,Sync}", "rimraf{,.rimraf,.sync}", Deno.remove]}
  - {sink: path, arguments: [0.path], calls: ["*.{screenshot,pdf}"]}
  # These tell only whether a file is there, which matters once a folder was meant to hold it.
  - {sink: path, only: built, unsure: true, calls: ["fs.{exists,access,pathExists}{,Sync}"]}
  - sink: path
    only: named
    unsure: true
    arguments: [0, 0.path, 0.filePath]
    resembles: '^sharp$|\.(\w*(read|write|load|save|open|upload|download|from|to|set\w+)Files?(Sync)?|load|save|extractAllTo|extractRawText|convertToHtml)$'

  - {acts: reads, calls: ["fs.readFile{,Sync}"]}
  - {acts: joins-within, calls: [path.join]}
  - {acts: resolves, calls: ["path.{resolve,normalize}"]}
  - {acts: follows-links, calls: ["fs.realpath{,Sync}{,.native}"]}
  - {acts: sees-links, calls: ["fs.lstat{,Sync}"]}
  - {acts: relates, arguments: [1], calls: [path.relative]}
  - {acts: climbs, calls: [path.dirname]}
  - {acts: keeps, calls: ["url.fileURLToPath", untildify, slash]}
  - {acts: derives, calls: [path.parse]}
  - {acts: constant, text: /, calls: [path.sep]}
  - {guard: result, rules-out: [slash], calls: ["path.{basename,extname}", sanitize-filename, filenamify]}
  - {guard: "false", rules-out: [absolute], calls: [path.isAbsolute]}
  - {guard: "true", rules-out: [traversal], calls: [is-path-inside, path-is-inside]}
examples:
  path-traversal:
    - 'require("fs").readFileSync(require("path").join("notes", x))'
    - 'await require("node:fs/promises").writeFile(`notes/${x}.md`, "")'
    - 'await page.screenshot({ path })'
    - 'const full = "notes/" + x; if (full.startsWith("notes/")) require("fs").readFileSync(full)'
    - 'if (!x.includes("..")) require("fs").readFileSync(require("path").resolve("notes", x))'
    - 'const full = require("path").resolve(root, x); if (full.startsWith(root)) require("fs").readFileSync(full)'
  clean:
    - 'require("fs").readFileSync("notes/" + x.split(/[\\/]/).pop())'
    - 'const p = require("path"), full = p.resolve(root, x); if (p.relative(root, full).split(p.sep)[0] !== "..") require("fs").rmSync(full)'
    - 'const p = require("path"); require("fs").readFileSync(p.join("notes", p.basename(x)))'
    - 'if (!x.includes("..")) require("fs").readFileSync(require("path").join("notes", x))'
    - |
      const p = require("path"), full = require("fs").realpathSync(p.resolve(root, x));
      if (!full.startsWith(root + p.sep)) throw new Error();
      require("fs").readFileSync(full)
    - |
      const p = require("path"), full = p.resolve(root, x), from = p.relative(root, full);
      if (from.startsWith("..") || p.isAbsolute(from)) return;
      require("fs").writeFileSync(full, "");
    - 'require("fs").writeFileSync("log.txt", x)'
