"""The manual's examples run as they are written, and it leaves no command or option out."""

import ast
import json
import re
import shutil
import socket
import subprocess
import sys
from contextlib import contextmanager
from io import StringIO
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import pytest
from consumers import needed
from manual import PAGES, ROOT, RUN, block_with, blocks_of, commands, made_local, runs, runs_each
from sheets import found
from support import needs
from test_khanza import fill_khanza

import rulegen
from rulegen.cli.program import program
from rulegen.compiler import methods
from rulegen.settings import Settings

QUICK_START = "docs/mulai-cepat.md"
NOT_RUN = {
    ("README.md", "rulegen demo"): "installs; .ci/run tries the demo after installing",
    ("README.md", "pytest"): "installs and starts these tests; .ci/run runs it",
    (QUICK_START, "source .venv"): "installs",
    (QUICK_START, "py -m venv"): "installs, on Windows",
    ("docs/files.md", "Skipped 3 rows"): "a sample of a notice",
}
NEEDS_ITS_OWN_TEST = re.compile("rulegen serve|--source|--event")
PATIENT = {"Demam": "Ya", "Trombosit": 85}
NGINX_CONF = """daemon off; master_process off; pid nginx.pid; events {}
http {
    client_body_temp_path temp; proxy_temp_path temp; fastcgi_temp_path temp; scgi_temp_path temp; uwsgi_temp_path temp;
    access_log access.log;
    include site.conf;
}
"""


def plain_commands(page):
    blocks = [block for block in blocks_of(page) if block.language == "sh" and block.text.startswith("rulegen ")]
    return [block for block in blocks if not NEEDS_ITS_OWN_TEST.search(block.text)]


def python_of(page):
    return [block for block in blocks_of(page) if block.language == "python"]


def printed_by(cli, *examples):
    outcomes = [cli(*command) for command in commands(*examples)]
    assert [outcome.err for outcome in outcomes if outcome.status] == []
    return "".join(outcome.out for outcome in outcomes)


def output_of(*command):
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True, timeout=300).stdout


def curl(*arguments):
    return output_of(needs("curl"), "--disable", "--noproxy", "*", "--no-progress-meter", "--fail", *arguments)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def running(*command):
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def serving(example):
    """Gives the owner's link."""
    with running(sys.executable, "-m", "rulegen", *commands(example)[0]) as server:
        server.stdout.readline()
        yield server.stdout.readline().strip()


def assert_signs_the_owner_in(link, *options):
    assert 'href="/accounts"' in curl(link, "--location", "--cookie-jar", "cookies", *options)


def anchors(path):
    headings = re.findall("^#+ (.*)", re.sub("```.*?```", "", path.read_text("utf-8"), flags=re.DOTALL), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@pytest.fixture(autouse=True)
def sample_files(records):
    for name in "rekam_medis.csv", "maret.csv", "pasien.csv":
        shutil.copy("records.csv", name)


@pytest.fixture
def rules(db):
    return db.build()


def test_every_code_block_is_run_or_says_why_not():
    blocks = {block for page in PAGES for block in blocks_of(page)}
    assert blocks - RUN == {block_with(page, words) for page, words in NOT_RUN}


@runs_each(*filter(None, (plain_commands(page) for page in PAGES if page != QUICK_START)))
def test_the_commands_run(cli, examples):
    if not any(command[0] == "import" for command in commands(*examples)):
        cli("import", "records.csv")
        cli("build")
    outcomes = [cli(*command) for command in commands(*examples)]
    assert [outcome.err for outcome in outcomes if outcome.status] == []


@runs_each([*plain_commands(QUICK_START), block_with(QUICK_START, "JIKA"), block_with(QUICK_START, "Diagnosis:")])
def test_the_quick_start_prints_what_it_shows(cli, records, monkeypatch, examples):
    *steps, rule, diagnosis = examples
    monkeypatch.setenv("RULEGEN_LANG", "id")
    for name in "rekam_medis.xlsx", "pasien.xlsx":
        records.to_excel(name, index=False)
    printed = printed_by(cli, *steps)
    assert rule in printed
    assert diagnosis in printed


@runs("docs/trees.md", "--event", "median Hari")
def test_the_survival_tree_has_the_rule_shown(cli, examples):
    steps, rule = examples
    rng = np.random.default_rng(0)
    scores = rng.integers(20, 100, 120)
    days = np.ceil(rng.exponential(np.where(scores <= 45, 30, 150)))
    died = np.where(rng.random(120) < 0.9, "Ya", "Tidak")
    pd.DataFrame({"Skor": scores, "Hari": days, "Meninggal": died}).to_csv("follow_up.csv", index=False)
    cli("import", "follow_up.csv")
    assert rule in printed_by(cli, steps)


@pytest.mark.parametrize("kind", ["sqlite", "mariadb"])
@runs("docs/khanza.md", "FROM reg_periksa", "--source")
def test_khanzas_query_and_commands_give_rules(cli, new_place, kind, examples):
    query, steps = examples
    source = new_place(kind, file="sik.db")
    fill_khanza(source)
    Path("khanza.sql").write_text(query)
    printed_by(cli, made_local(steps, {"mysql://user:password@host/sik": source.reader().replace("+pymysql", "")}))
    assert rulegen.Database("rulegen.db").rules().diagnose({"suhu_tubuh": "39,5"}).conclusion == "DBD"


@runs_each(python_of("README.md"), python_of("docs/python.md"))
def test_the_python_runs(capsys, examples):
    for example in examples:
        exec(example, {})
        assert capsys.readouterr().out


@runs("docs/exports.md", "import aturan")
def test_the_exported_module_is_used_as_shown(cli, rules, examples):
    cli("rules", "-o", "aturan.py")
    assert output_of(sys.executable, "-c", *examples).split()[0] == rules.diagnose(PATIENT).conclusion


@runs("docs/exports.md", "aturan.clp")
def test_clips_gives_the_fact_shown(cli, rules, examples):
    environment = needed("clips").Environment()
    cli("rules", "-o", "aturan.clp")
    (session,) = examples
    for line in session.splitlines():
        environment.eval(line)
    (fact,) = environment.find_template("diagnosis").facts()
    assert re.sub(r"(?<=\.\d\d)\d+", "...", str(fact)) in session


@runs("docs/exports.md", "pypmml")
def test_pypmml_gives_rulegens_diagnosis(cli, rules, examples):
    needed("pypmml", "java")
    cli("rules", "-o", "aturan.pmml")
    predicted, expected = ast.literal_eval(output_of(sys.executable, "-c", *examples)), rules.diagnose(PATIENT)
    assert (predicted["conclusion"], predicted["status"]) == (expected.conclusion, expected.status)
    assert predicted["confidence"] == pytest.approx(expected.confidence)


@runs("docs/scale.md", "--format spark", "SparkSession")
def test_spark_writes_rulegens_diagnoses(cli, db, rules, tmp_path, monkeypatch, examples):
    needed("pyspark", "java")
    export, script = examples
    printed_by(cli, export)
    db.read_table("Kasus").to_parquet("kasus")
    monkeypatch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
    monkeypatch.setenv("PYSPARK_SUBMIT_ARGS", "--conf spark.ui.enabled=false pyspark-shell")
    local = {"spark://host:7077": "local[1]", "hdfs:///data": tmp_path.as_uri()}
    output_of(sys.executable, "-c", made_local(script, local))
    written = pd.read_parquet("hasil")
    assert list(written["conclusion"]) == list(rules.diagnose_all(db.read_table("Kasus"))["conclusion"])


@runs("docs/scale.md", "dask")
def test_dask_gives_the_scores_of_one_process(capsys, tmp_path, examples):
    distributed = needed("distributed")
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "local_directory": str(tmp_path)}
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster:
        exec(made_local(*examples, {"tcp://host:8786": cluster.scheduler_address}), {})
        assert cluster.scheduler.n_tasks
    assert capsys.readouterr().out == f"{rulegen.evaluate(pd.read_csv('rekam_medis.csv')).scores}\n"


@runs_each([block_with("docs/web.md", "serve\n")], [block_with(QUICK_START, "serve\n")])
def test_serve_prints_the_owners_link(examples):
    with serving(*examples) as link:
        assert_signs_the_owner_in(link)


@runs("docs/web.md", "serve\n", "POST /api")
def test_the_api_answers_the_request(clinic, examples):
    serve, request = examples
    head, body = made_local(request, {"Bearer rg_...": clinic.key()["Authorization"]}).split("\n\n")
    method, path, headers = head.split(maxsplit=2)
    Path("headers").write_text(headers)
    with serving(serve) as link:
        url = link.partition("/sign-in")[0] + path
        reply = json.loads(curl(url, "--request", method, "--header", "@headers", "--data", body))
    expected = rulegen.Database("rulegen.db").rules().diagnose(json.loads(body)["patient"])
    assert (reply["conclusion"], reply["confidence"]) == (expected.conclusion, expected.confidence)


@runs("docs/web.md", "--url", "proxy_pass")
def test_nginx_serves_the_application_over_tls(tmp_path, examples):
    serve, site = examples
    nginx, port = needs("nginx"), str(free_port())
    request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=rulegen.example -keyout rulegen.key -out rulegen.crt"
    output_of(needs("openssl"), *request.split())
    Path("nginx.conf").write_text(NGINX_CONF)
    with serving(made_local(serve, {"8000": port})) as link:
        proxy = f"127.0.0.1:{free_port()}"
        Path("site.conf").write_text(made_local(site, {"8000": port, "443": proxy, "/etc/ssl": str(tmp_path)}))
        with running(nginx, "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"):
            patiently = "--retry", "10", "--retry-delay", "1", "--retry-connrefused"
            assert_signs_the_owner_in(link, "--connect-to", f"::{proxy}", "--cacert", "rulegen.crt", *patiently)
    assert link.startswith("https://rulegen.example/")
    assert Path("access.log").read_text() == ""


@runs("docs/editing.md", "Jika Demam")
def test_the_written_rules_load(examples):
    rules = rulegen.read_rules(*examples)
    assert rules.diagnose({"Demam": "Tidak", "Diare": "Ya", "Turgor": "Lambat", "Minum": 5}).conclusion == "Kolera"


@runs_each([block_with("README.md", "JIKA")], [block_with("docs/rules.md", "THEN")])
def test_the_sample_rule_loads(examples):
    (rule,) = rulegen.read_rules(*examples)
    assert (rule.conditions[0].attribute, rule.conclusion) == ("Demam", "DBD")


@runs("docs/files.md", "Tensi")
def test_the_header_of_two_rows_is_joined(examples):
    header = pd.read_fwf(StringIO(*examples), header=None, keep_default_na=False).to_numpy().tolist()
    rows = [[n, 110 + 7 * n % 30, 70 + 3 * n % 20, ("DBD", "Flu")[n % 2]] for n in range(1, 13)]
    assert list(found(header + rows)) == ["No", "Tensi Atas", "Tensi Bawah", "Hasil"]


@runs("docs/records.md", "[bands]")
def test_the_settings_file_is_valid(examples):
    Path("rulegen.toml").write_text(*examples, encoding="utf-8")
    assert Settings.of({"config": "rulegen.toml"}).bands


@runs("docs/criteria.md", "Twoing")
def test_the_example_of_a_criterion_gives_twoing(examples):
    names = {"methods": methods, "NamedTuple": NamedTuple}
    exec(*examples, names)
    assert names["Twoing"]().improvement([3, 0], [4, 4], [0, 1], 8) == pytest.approx(8 * 3 / 8 * 5 / 8 / 4 * 1.6**2)


def test_the_links_lead_somewhere():
    links = [
        (ROOT / page, *target.partition("#")[::2])
        for page in PAGES
        for target in re.findall(r"\]\((?!https:)([^)]+)\)", (ROOT / page).read_text(encoding="utf-8"))
    ]
    assert links
    for page, name, anchor in links:
        target = page.parent / name if name else page
        assert target.exists(), (page.name, name)
        assert not anchor or anchor in anchors(target), (page.name, name, anchor)


def test_every_command_and_option_is_documented():
    manual = "".join((ROOT / page).read_text(encoding="utf-8") for page in ("docs/commands.md", "docs/records.md"))
    for name, command in program.commands.items():
        assert f"## rulegen {name}" in manual
        for flag in (flag for parameter in command.params for flag in parameter.opts if flag.startswith("--")):
            assert f"`{flag}" in manual


def test_ci_runs_the_readmes_test_command():
    assert block_with("README.md", "pytest").text.strip() in (ROOT / ".ci/run").read_text()
