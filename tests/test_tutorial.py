import re
import shlex
import subprocess
import sys
from pathlib import Path

import typer

import wyb
from tests.support import ROOT
from wyb._cli import build_app


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)


def test_the_tutorial(cli):
    Path("my.py").write_text(blocks("docs/tutorial.md", "python")[0])
    printed = {}
    for line in "".join(blocks("docs/tutorial.md", "sh")).splitlines():
        # A depth in place of the time makes the verdict repeatable.
        words = shlex.split(line.replace("--move-time 0.0005", "--depth 2"))[1:]
        finished = cli(*words, *["--test-games", 0] * (words[0] == "train"))
        assert finished.status == 0, finished.err
        printed[words[0]] = finished.out
    assert "centre_lead" in printed["weights"]
    assert "H1" in printed["match"].splitlines()[-1]
    code = "import my_agent; print(my_agent.Player('white').action(0))"
    first = subprocess.check_output([sys.executable, "-S", "-c", code], text=True)
    assert first.strip() in map(str, wyb.load_game().start().legal_actions())


def test_the_python_examples_run(cli):
    for page in ("docs/reference.md", "docs/weights.md", "docs/search.md"):
        exec(blocks(page, "python")[0], scope := {})
    assert scope["found"].depth == 6


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_every_link_in_the_docs_leads_somewhere():
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]:
        for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / (file or page.name)
            assert target.exists(), f"{page.name}: {file}"
            assert not anchor or anchor in anchors(target), f"{page.name}: {file}#{anchor}"


def test_the_reference_names_every_command():
    text = (ROOT / "docs/reference.md").read_text()
    names = typer.main.get_command(build_app()).commands
    assert [name for name in names if not re.search(f"`{name}[` ]", text)] == []
