"""Load the API with 32 clients beside an empty route, and time each page beside the sign-in page. It needs wrk.

python benchmarks/web.py [--rows 1000000] [--shapes symptoms] [--seed 0] [--repeats 1]
"""

import json
import re
import statistics
import subprocess
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import chdir
from pathlib import Path

import pandas as pd
from harness import TARGET, arguments, print_table, workload
from owner import Owner, served

import rulegen

SECONDS, RULES = 30, 10_000
PAGES = ["/records", "/build", "/rules", "/rules?q=gejala_3%3Dya&sort=cases&page=9", "/rules/tree", "/rules/worksheet"]
PAGES += ["/rules/evaluation", "/rules/advice", "/rules/export", "/rules/edit", "/rules/versions"]
PAGES += ["/rules/versions/difference", "/consult", "/consult/form", "/patients", "/keys", "/accounts", "/history"]


def load(url: str, *options: str) -> tuple[float, int]:
    """Requests a second, and errors."""
    command = ["wrk", "-t1", "-c32", f"-d{SECONDS}s", "--timeout=10s", *options, url]
    said = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    errors = re.findall(r"\d+", "".join(re.findall(r"(?:Socket errors|3xx responses):(.*)", said)))
    return float(re.findall(r"Requests/sec: *(\S+)", said)[0]), sum(map(int, errors))


def api_rows(owner: Owner, cases: pd.DataFrame) -> Iterator[list[str]]:
    owner.ask("/keys", name="benchmark")
    key = re.findall(r"rg_[\w-]{20,}", owner.ask("/keys")[1])[0]
    patients = json.loads(cases.drop(columns=TARGET)[:1000].to_json(orient="records"))
    bodies = ", ".join(f"[[{json.dumps({'patient': patient})}]]" for patient in patients)
    Path("post.lua").write_text(f"""
        local requests, last = {{{bodies}}}, 0
        local headers = {{Authorization = "Bearer {key}", ["Content-Type"] = "application/json"}}
        function init() for i, body in ipairs(requests) do requests[i] = wrk.format("POST", nil, headers, body) end end
        function request() last = last % #requests + 1 return requests[last] end""")
    diagnosing = f"{owner.url}/api/v1/diagnosis", "--script=post.lua"
    empty, errors = load(f"{owner.url}/empty")
    yield ["an empty route", f"{empty:.0f}", "100%", str(errors)]
    rate, errors = load(*diagnosing)
    yield ["single diagnoses", f"{rate:.0f}", f"{rate / empty:.0%}", str(errors)]
    with ThreadPoolExecutor(1) as pool:
        building, loads = pool.submit(owner.settled, owner.ask("/build", max_rules=RULES - 100)[1]), []
        while not building.done():
            loads.append(load(*diagnosing))
    assert rulegen.Database().active_version() == 2
    rate = statistics.mean(rate for rate, _ in loads)
    yield [
        f"the same during a build, {len(loads) * SECONDS} s",
        f"{rate:.0f}",
        f"{rate / empty:.0%}",
        str(sum(e for _, e in loads)),
    ]


def page_rows(owner: Owner) -> Iterator[list[str]]:
    def row(name: str, path: str) -> list[str]:
        status, _, first = owner.ask(path)
        later = owner.usual(owner.settled(path)) / owner.usual("/sign-in")
        return [name, "progress" if status == 202 else f"{first / owner.usual('/sign-in'):.0f}x", f"{later:.1f}x"]

    yield from (row(f"`{path}`", path) for path in PAGES)
    question = owner.ask("/consult", begin="")[1]
    yield row("a question", question)
    yield row("why", question + "&why")
    answers = {f"answer-{place}": 1 for place in range(40)}
    owner.send("/consult/form", version=2, **answers)
    yield row("a result", "/history/1?lang=id")


if __name__ == "__main__":
    chosen = arguments(__doc__, rows=[1_000_000])
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        cases = workload(chosen.shapes[0], chosen.rows[0], chosen.seed)
        cases.to_csv("cases.csv", index=False)
        rulegen.Database().import_file("cases.csv")
        print(rulegen.Database().build(max_rules=RULES).title, end="\n\n")
        with served() as owner:
            print_table(["Load", "Requests a second", "Of the empty route's", "Errors"], api_rows(owner, cases))
            print()
            print_table(["Page", "At first", "Later"], page_rows(owner))
