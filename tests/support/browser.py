"""Runs a script against a page in a real browser."""

import html
import json
import os
import re
import subprocess

_DRIVER = """<iframe src="report.html"></iframe><pre></pre><script>
onload = () => {{
  const result = ((page, {names}) => {{ {script} }})(frames[0].document, ...{values});
  document.querySelector("pre").textContent = JSON.stringify(result);
}};
</script>
"""


def in_browser(page, script, directory, **values):
    """`script` is the body of a function of `page` and the values. Returns what that returns."""
    (directory / "report.html").write_text(page)
    arguments = {"names": ", ".join(values), "values": json.dumps(list(values.values()))}
    (directory / "driver.html").write_text(_DRIVER.format(script=script, **arguments))
    command = ["chromium", "--headless", "--disable-gpu", "--disable-quic", "--no-first-run"]
    command += ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
    command += ["--allow-file-access-from-files", f"--user-data-dir={directory / 'profile'}"]
    command += ["--no-sandbox"] if os.geteuid() == 0 else []
    command += ["--dump-dom", (directory / "driver.html").as_uri()]
    dom = subprocess.check_output(command, text=True, stderr=subprocess.DEVNULL, timeout=300)
    return json.loads(html.unescape(re.search("<pre>(.*)</pre>", dom)[1]))
