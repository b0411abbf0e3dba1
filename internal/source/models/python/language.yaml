# How the standard library passes values on.
models:
  - acts: keeps
    calls:
      - str
      - bytes
      - bytearray
      - "copy.{copy,deepcopy}"
      - textwrap.dedent
      - "inspect.cleandoc"
      - html.escape
      - "asyncio.{wait_for,shield,create_task,ensure_future,run}"
      - "*.{run_until_complete,enter_context,enter_async_context}"
      - "dataclasses.asdict"
      - "string.Template"
  - {acts: keeps, arguments: [1], calls: [typing.cast, unicodedata.normalize]}
  - {acts: passes, calls: ["*.{model_validate,model_validate_json,parse_obj,validate_python}"]}
  - {acts: parses, calls: ["{json,orjson,ujson}.{load,loads}", yaml.safe_load]}
  - {acts: decodes, calls: ["base64.{b64decode,urlsafe_b64decode}", html.unescape, codecs.decode, bytes.fromhex]}
  - {acts: serialises, calls: ["{json,orjson,ujson}.dumps", repr]}
  - acts: nothing
    calls:
      - print
      - len
      - type
      - id
      - hash
      - range
      - sum
      - abs
      - round
      - ord
      - hasattr
      - callable
      - "logging.*.{debug,info,warning,error,exception}"
      - "hashlib.*.{md5,sha1,sha256,hexdigest}"
  - {guard: returns, rules-out: [all], calls: [uuid.UUID, "datetime.*.{strptime,fromisoformat}"]}
  - {guard: result, rules-out: [all], calls: [int, float, "base64.{b64encode,urlsafe_b64encode}"]}
  - {acts: must-be-number, calls: [int, float, decimal.Decimal]}
  - {acts: constant, text: "0123456789", calls: [string.digits]}
  - {acts: constant, text: abcdefghijklmnopqrstuvwxyz, calls: [string.ascii_lowercase]}
  - {acts: constant, text: ABCDEFGHIJKLMNOPQRSTUVWXYZ, calls: [string.ascii_uppercase]}
  - {acts: constant, text: abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ, calls: [string.ascii_letters]}
  - {acts: compiles, calls: ["{re,regex}.compile"]}
  - {acts: quotes-pattern, calls: ["{re,regex}.escape"]}
  - {acts: matches, calls: ["{re,regex}.{match,fullmatch,search,findall,finditer,sub,split}"]}
  - {acts: makes-list, calls: [list, tuple, set, frozenset, sorted, reversed, iter, collections.deque, dict.fromkeys]}
  - {acts: makes-record, calls: [dict, "collections.{OrderedDict,defaultdict}", types.SimpleNamespace]}
  - {acts: makes-cell, calls: [contextvars.ContextVar]}
  - {acts: assigns, calls: [dataclasses.replace]}
  - {acts: keys, calls: [dir]}
  - {acts: entries, calls: [enumerate, inspect.getmembers]}
  - {acts: zips, calls: [zip]}
  - {acts: element, calls: [next, random.choice]}
  - {acts: any, calls: [any]}
  - {acts: all, calls: [all]}
  - {acts: maps, calls: [map, filter]}
  - {acts: calls, calls: ["asyncio.to_thread", "anyio.*.run_sync", "starlette.*.run_in_threadpool", "concurrent.*.submit"]}
  - {acts: calls, arguments: [1], calls: ["*.run_in_executor"]}
  - {acts: calls, arguments: [target], calls: [threading.Thread, multiprocessing.Process]}
  - {acts: binds, calls: [functools.partial]}
  - {acts: wraps, calls: ["functools.wraps()"]}
  - {acts: environment, calls: [os.environ]}
  - {acts: setting, calls: [os.getenv, os.environ.get]}
  - {acts: exits, calls: [sys.exit, os._exit, flask.abort]}
  - {acts: tests-truth, calls: [bool]}
  - {acts: names-type, calls: [type]}
  - {acts: tests-type, calls: [isinstance]}
  - {acts: gets, calls: [getattr]}
  - {acts: sets, calls: [setattr]}
  - {acts: super, calls: [super]}
examples:
  command-injection:
    - 'import asyncio, os; asyncio.to_thread(os.system, "du " + x)'
    - 'import functools, os; functools.partial(lambda a, b: os.system(a + b), "du ")(x)'
    - 'import json, os; os.system("du " + json.loads(x)["folder"])'
    - 'import os; os.system(" ".join(str(word) for word in ["du", x]))'
    - |
      import os, re
      if re.match(r"[a-z]+", x): os.system("du " + x)
    - |
      import os
      if os.getenv("STRICT", "false").lower() == "true" and not x.isalnum(): raise ValueError()
      os.system("du " + x)
  clean:
    - 'import os; os.system(f"sleep {int(x)} {len(x)}")'
    - 'import os, re; os.system("du " + re.sub(r"[^\w.]", "", x))'
    - |
      import os, re
      if re.fullmatch(r"[a-z]+", x): os.system("du " + x)
    - |
      import os
      if any(c in x for c in ";&|$`\n"): raise ValueError()
      os.system("du " + x)
    - |
      import os
      if os.getenv("LENIENT") != "1" and not x.isalnum(): raise ValueError()
      os.system("du " + x)
