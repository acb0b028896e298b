// Installs the course in Pyodide. The page's worker and the build's smoke test share this module.
export const CORE_ARCHIVES = ["python/numpy.zip", "python/course.zip"];

export function unpackArchives(pyodide, archives) {
  for (const bytes of archives) pyodide.unpackArchive(bytes, "zip", { extractDir: "/course" });
}

// `archives` holds the contents of CORE_ARCHIVES. Returns the handler of JSON requests.
export function installCourse(pyodide, archives) {
  unpackArchives(pyodide, archives);
  pyodide.FS.mkdirTree("/course/work");
  pyodide.FS.chdir("/course/work");
  pyodide.runPython("import sys; sys.path.insert(0, '/course'); import numpy");
  return pyodide.pyimport("course_tools.site.pyodide").handle;
}
