# How a program finds its own modules, classes and functions.
models:
  - {acts: imports, arguments: [0, name], calls: [importlib.import_module, __import__]}
  - {acts: imports-file, arguments: [1, location], calls: [importlib.util.spec_from_file_location]}
  - {acts: locates, calls: [importlib.util.module_from_spec, importlib.reload]}
  - {acts: lists-folder, calls: [os.listdir]}
  - {acts: lists-paths, arguments: [receiver], calls: ["*.{iterdir,glob,rglob}"]}
  - {acts: lists-matches, calls: ["glob.{glob,iglob}"]}
  - {acts: lists-modules, arguments: [0, path], calls: ["pkgutil.{iter_modules,walk_packages}"]}
  - {acts: lists-members, calls: [inspect.getmembers]}
  - {acts: lists-fields, calls: [vars]}
  - {acts: parses, calls: ["yaml.{load,full_load}", "{tomllib,tomli,toml}.{load,loads}"]}
  - {acts: names-file, calls: ["os.path.{basename,splitext}"]}
  - acts: reflects
    calls:
      - "inspect.{isfunction,ismethod,isroutine,iscoroutinefunction,isclass,ismodule,getdoc}"
      - "{callable,hasattr,getattr,isinstance,issubclass,len,type,globals}"
      - functools.update_wrapper
examples:
  command-injection:
    - |
      import os
      def tool_ping(host): os.system("ping " + host)
      for name, found in globals().items():
          if name.startswith("tool_"): mcp.add_tool(found)
  clean:
    - |
      import os
      def tool_time(zone): return zone
      def ping(host): os.system("ping " + host)
      for name, found in globals().items():
          if name.startswith("tool_"): mcp.add_tool(found)
