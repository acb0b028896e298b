"""`course site`: the course as a static web site. Pyodide imports this, so it stays empty."""
