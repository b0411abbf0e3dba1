aliases: {posixpath: os.path, aiofiles.os: os, anyio.Path: pathlib.Path}
models:
  - sink: path
    effect: opens
    arguments: [0, file, filename, name]
    calls: [open, "{io,os,codecs,aiofiles,gzip,bz2,lzma,tarfile,shelve,fsspec}.open", anyio.open_file, zipfile.ZipFile]
  - sink: path
    arguments: [0, path, top, pathname]
    calls: ["os.{listdir,scandir,walk,chdir,readlink}", "glob.{glob,iglob}", sqlite3.connect, duckdb.connect, "git.Repo"]
  - {sink: path, arguments: [0, name, path], calls: ["os.{mkdir,makedirs}", "git.Repo.init"]}
  - {sink: path, effect: writes, arguments: [0, path], calls: ["os.{chmod,chown,truncate}"]}
  - {sink: path, effect: deletes, arguments: [0, path], calls: ["os.{remove,unlink,rmdir,removedirs}", shutil.rmtree]}
  - sink: path
    effect: writes
    arguments: [0, 1, src, dst]
    calls: ["os.{rename,replace,link,symlink}", "shutil.{copy,copy2,copyfile,copytree,move,unpack_archive,make_archive}"]
  - {sink: path, arguments: [receiver], calls: ["*.{read_text,read_bytes,iterdir,mkdir}"]}
  - {sink: path, arguments: [receiver, 0], calls: ["*.{glob,rglob}"]}
  - {sink: path, effect: opens, only: named, arguments: [receiver], calls: ["*.open"]}
  - {sink: path, effect: writes, arguments: [receiver], calls: ["*.{write_text,write_bytes,touch,symlink_to}"]}
  - {sink: path, effect: deletes, arguments: [receiver], calls: ["*.{unlink,rmdir}"]}
  # These tell only whether a file is there, which matters once a folder was meant to hold it.
  - {sink: path, only: built, unsure: true, arguments: [receiver], calls: ["*.{exists,is_file,is_dir}"]}
  - {sink: path, only: built, unsure: true, calls: ["os.path.{exists,isfile,isdir}"]}
  - sink: path
    arguments: [0, path, filename, filepath_or_buffer, io, fp, file, fname, docx, pptx, source]
    calls:
      - "{pandas,polars,geopandas}.{read,scan}_{csv,excel,json,parquet,pickle,table,feather,file}"
      - "{openpyxl.load_workbook,xlrd.open_workbook,docx.Document,pptx.Presentation,PIL.Image.open,cv2.imread,soundfile.read,librosa.load}"
      - "{numpy,torch,joblib}.{load,loadtxt,genfromtxt}"
      - "{pypdf,PyPDF2}.PdfReader"
      - "{fitz,pymupdf,pdfplumber,wave}.open"
      - "{xml,lxml,defusedxml}.*.parse"
      - "{starlette,fastapi}.*.FileResponse"
      - "flask.send_file"
      - "{markitdown.*.convert,markitdown.*.convert_local,docling.*.convert,pypandoc.convert_file,pdf2image.convert_from_path}"
      - "{pdfminer.*.extract_text,docx2txt.process,pikepdf.open,nbformat.read,h5py.File,xarray.open_dataset,rasterio.open}"
      - "{scapy.*.rdpcap,pyshark.FileCapture,pydub.*.from_file,imageio.*.imread,py7zr.SevenZipFile,rarfile.RarFile,io.FileIO}"
      - "{googleapiclient.*.MediaFileUpload,discord.File,aiosqlite.connect,linecache.getline}"
  - {sink: path, arguments: [path], calls: ["{mcp,fastmcp}.*.{Image,Audio,File}"]}
  - {sink: path, arguments: [0, Filename], calls: ["{boto3,aioboto3}.*.upload_file", "*.{upload_from_filename,download_to_filename}"]}
  - {sink: path, effect: writes, arguments: [2, Filename], calls: ["{boto3,aioboto3}.*.download_file"]}
  - {sink: path, effect: writes, arguments: [1, filename, to_path], calls: [urllib.request.urlretrieve, "git.*.clone_from"]}
  - {sink: path, arguments: [1, files], calls: ["*.set_input_files"]}
  - sink: path
    effect: writes
    arguments: [0, path, filename, path_or_buf, excel_writer, file, fname]
    calls:
      - "*.{to_csv,to_excel,to_parquet,to_pickle,savefig,write_csv,write_parquet,save_screenshot,extractall}"
      - "{soundfile.write,cv2.imwrite,numpy.save,numpy.savetxt,xlsxwriter.Workbook}"
  - {sink: path, effect: writes, only: named, arguments: [0, filename, path], calls: ["*.{save,save_as,screenshot}"]}
  - sink: path
    only: named
    unsure: true
    arguments: [0, 1, path, file, filename, file_path, filepath]
    resembles: '(?i)\.((read|write|load|save|open|export|import|dump)(_\w+)?|\w*(from|to|upload|download|attach|send|parse|convert)_?file|\w+(Reader|Writer|Loader))$'
  - {acts: reads, arguments: [receiver], calls: ["*.read_text", "open.*.read"]}
  - acts: nothing
    calls: ["open.*.{write,writelines}", "{aiofiles,tempfile,sys,io}.*.write", "*.{write,stat}", "os.path.{getsize,getmtime}"]

  - {acts: joins-path, calls: [os.path.join, "pathlib.{Path,PurePath,PosixPath,PurePosixPath}", "*.joinpath"]}
  - {acts: resolves, calls: ["os.path.{abspath,normpath}"]}
  - {acts: follows-links, calls: [os.path.realpath]}
  - {acts: follows-links, arguments: [receiver], calls: ["*.resolve"]}
  - {acts: sees-links, calls: [os.path.islink, os.lstat]}
  - {acts: sees-links, arguments: [receiver], calls: ["*.{is_symlink,lstat}"]}
  - {acts: relates, calls: [os.path.relpath]}
  - {acts: climbs, calls: ["os.path.{commonpath,dirname}"]}
  - {acts: shares-start, calls: [os.path.commonprefix]}
  - {acts: keeps, calls: ["os.path.{expanduser,expandvars,normcase}", "os.{fspath,fsdecode}"]}
  - {acts: keeps, arguments: [receiver], calls: ["*.with_suffix"]}
  - {acts: derives, calls: ["os.path.{split,splitext}"]}
  - {acts: constant, text: /, calls: [os.sep, os.path.sep]}
  - {guard: result, rules-out: [slash], calls: [os.path.basename]}
  - {guard: result, rules-out: [slash], arguments: [receiver], calls: ["*.{name,stem,suffix}"]}
  - {guard: result, rules-out: [all], calls: ["werkzeug.*.secure_filename", "slugify.slugify"]}
  - {guard: result, rules-out: [traversal, link], arguments: ["*"], calls: ["werkzeug.*.safe_join", pathvalidate.sanitize_filename]}
  - {acts: lies-within, arguments: [receiver], calls: ["*.is_relative_to"]}
  - {acts: must-lie-within, arguments: [receiver], calls: ["*.relative_to"]}
  - {guard: "false", rules-out: [absolute], calls: [os.path.isabs]}
  - {guard: "false", rules-out: [absolute], arguments: [receiver], calls: ["*.is_absolute"]}
examples:
  path-traversal:
    - 'open("notes/" + x)'
    - 'import os; os.remove(os.path.join("notes", x))'
    - 'from pathlib import Path; (Path("notes") / x).write_text("")'
    - 'import pandas; pandas.read_csv(path)'
    - 'import rare; rare.load_model(path)'
    - 'open("notes/" + x.replace("../", ""))'
    - |
      import os
      if ".." in x: raise ValueError()
      open(os.path.join("notes", x))
    - |
      from pathlib import Path
      note = Path("notes") / x
      if note.is_relative_to("notes"): note.read_text()
  clean:
    - 'import urllib.parse; open("notes/" + urllib.parse.quote(x, safe=""))'
    - 'import os; open(os.path.join("notes", os.path.basename(x)))'
    - 'from pathlib import Path; (Path("notes") / Path(x).name).read_text()'
    - 'open("log.txt", "a").write(path)'
    - |
      from pathlib import Path
      note = (Path("notes") / x).resolve()
      note.relative_to(Path("notes").resolve())
      note.read_text()
    - |
      import os
      full = os.path.realpath(os.path.join("/srv", x))
      if os.path.commonpath(["/srv", full]) != "/srv": raise ValueError()
      open(full)
    - |
      import os
      if ".." in x or os.path.isabs(x): raise ValueError()
      open(os.path.join("notes", x))
