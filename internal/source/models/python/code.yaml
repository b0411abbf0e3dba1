models:
  - sink: code
    arguments: [0, source]
    calls:
      - "{,builtins.}{eval,exec,compile}"
      - "{pickle,dill,cloudpickle,marshal}.loads"
      - "{yaml.unsafe_load,jsonpickle.decode,pandas.eval,numexpr.evaluate,timeit.timeit,runpy.run_path}"
      - "sympy.*.{sympify,parse_expr}"
      - "{cProfile.run,cProfile.runctx,runpy.run_module,code.*.runcode,code.*.push,jupyter_client.*.execute,js2py.eval_js,execjs.eval}"
      - "{jinja2,mako}.*.{Template,from_string}"
      - "{flask.render_template_string,code.*.runsource,IPython.*.run_cell}"
  - {sink: code, arguments: [1, location], calls: [importlib.util.spec_from_file_location]}
  - {sink: code, unless: [Safe, Base, Full], calls: ["yaml.{load,load_all}"]}
  - {acts: parses, calls: ["yaml.{load,load_all}"]}
  - {sink: code, unsure: true, calls: [importlib.import_module, __import__, "pandas.*.{query,eval}"]}
  - {sink: code, only: named, calls: ["*.{evaluate,execute_script,run_cell}"]}
  - {acts: derives, calls: [ast.literal_eval]}
  - {acts: nothing, calls: ["jinja2.sandbox.{,Immutable}SandboxedEnvironment().from_string"]}
  # A tree is mostly parsed to be checked, and only the plainest of such checks are followed.
  - {acts: guesses, calls: [ast.parse]}
examples:
  code-injection:
    - 'eval(x)'
    - 'exec(compile(f"result = {x}", "<tool>", "exec"))'
    - 'import jinja2; jinja2.Template(x).render()'
    - 'import base64, pickle; pickle.loads(base64.b64decode(x))'
    - 'import yaml; yaml.load(x, Loader=yaml.UnsafeLoader)'
    - |
      import ast
      if any(isinstance(node, (ast.Import, ast.ImportFrom)) for node in ast.walk(ast.parse(x))): raise ValueError()
      exec(x)
  clean:
    - |
      import ast
      for node in ast.walk(ast.parse(x)):
          if not isinstance(node, (ast.Module, ast.Expr, ast.BinOp, ast.Add, ast.Constant)): raise ValueError()
      eval(x)
    - 'import jinja2.sandbox; jinja2.sandbox.SandboxedEnvironment().from_string(x).render()'
    - 'import yaml; yaml.load(x, Loader=yaml.SafeLoader)'
    - 'import ast; ast.literal_eval(x)'
    - 'eval(f"lookup({x!r})")'
    - 'import jinja2; jinja2.Template("{{ a }}").render(a=x)'
