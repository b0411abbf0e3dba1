models:
  - sink: code
    calls:
      - eval
      - "vm.{runInContext,runInNewContext,runInThisContext,compileFunction,Script}"
      - "vm2.*.run"
      - "{safe-eval,node-serialize.unserialize,coffeescript.eval,dot.template,underscore.template,vm.SourceTextModule}"
      - "{ejs,pug}.{render,compile}"
      - "nunjucks.renderString"
      - "lodash.template"
      - "handlebars.compile"
  - {sink: code, arguments: ["*"], calls: [Function, AsyncFunction, "Object.getPrototypeOf().constructor"]}
  - sink: code
    only: named
    calls: ["*.{evaluate,executeScript,executeJavaScript}", "{run-applescript,applescript}.*.{runAppleScript,execString}"]
  - {sink: code, unsure: true, calls: [require]}
examples:
  code-injection:
    - 'eval(x)'
    - 'new Function("a", `return ${x}`)()'
    - 'require("vm").runInNewContext(x)'
    - "await page.evaluate(`document.querySelector('${x}').click()`)"
    - |
      eval(`say("${x.replace(/"/g, '\\"')}")`)
  clean:
    - |
      eval(`say("${x.replace(/\\/g, "\\\\").replace(/"/g, '\\"')}")`)
    - 'await page.evaluate((selector) => document.querySelector(selector), x)'
    - 'eval(`lookup(${JSON.stringify(x)})`)'
