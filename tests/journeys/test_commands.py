import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

from tests.journeys.processes import ROOT, SAMPLES, Site

UV = Path(sys.executable).with_name("uv")


def test_the_wheel_does_the_main_job_outside_the_checkout_without_torch(tmp_path):
    env = os.environ | {
        "UV_TOOL_DIR": str(tmp_path / "tools"),
        "UV_TOOL_BIN_DIR": str(tmp_path / "bin"),
    }
    subprocess.run([UV, "build", "--quiet", "--wheel", "--out-dir", tmp_path, ROOT], check=True)
    options = [
        "--excludes",
        ROOT / "excludes.txt",
        "--constraints",
        ROOT / "constraints.txt",
        "--python",
        sys.executable,
    ]
    subprocess.run(
        [UV, "tool", "install", "--quiet", *options, next(tmp_path.glob("*.whl"))],
        cwd=tmp_path,
        env=env,
        check=True,
    )
    assert not list(tmp_path.glob("tools/tarjih/lib/*/site-packages/torch"))
    with Site(tmp_path / "home", program=[tmp_path / "bin/tarjih"]) as site:
        assert site.json("import", SAMPLES / "phones.jsonl")["new"] == 340
        battery = next(
            row
            for row in site.json("compare", "Nuvora N5", "Tavrix T3")["features"]
            if row["feature"] == "battery"
        )
        assert battery["leader"] == "nuvora-n5"
        site.run("report", "Nuvora N5", "--lang", "ur", "--output", "report.pdf")
        site.serve("--no-worker")
        page = site.get("/compare/nuvora-n5/tavrix-t3/?lang=ar")
        assert "Feature by feature" not in page
        assert (
            "plotly"
            in site.get(next(part for part in page.split('"') if part.endswith("plotly.min.js")))[
                :200
            ]
        )


def test_analyze_answers_each_line_as_it_comes_and_needs_no_data_folder(site):
    site.env["TARJIH_HOME"] = "/proc/nowhere"
    with subprocess.Popen(
        [*site.program, "analyze"],
        env=site.env,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
    ) as process:
        answers = []
        for line in (
            '\ufeff{"text": "Great screen", "product": null}',
            "not json",
            '{"text": "Muy buen teléfono, gracias"}',
        ):
            process.stdin.write(line.encode() + b"\n")
            process.stdin.flush()
            answers.append(json.loads(process.stdout.readline()))
        process.stdin.close()
        assert process.wait() == 1
    assert (answers[0]["opinions"][0]["target"], answers[1]["error"][:6], answers[2]["grade"]) == (
        [6, 12],
        "line 2",
        None,
    )


def test_mistakes_get_one_clear_line(site):
    for words, cause in (
        (["import", "missing.csv"], "no file"),
        (["compare", "A", "B"], "No one product"),
        (["report", "A", "--output", "a.doc"], ".pdf"),
        (["restore", ROOT / "README.md"], "not a whole"),
    ):
        done = site.run(*words, check=False)
        assert (done.returncode, len(done.stderr.splitlines()), cause in done.stderr) == (
            1,
            1,
            True,
        )


def test_an_erased_text_is_in_no_file_of_the_data_folder(site, tmp_path):
    words = "The battery is great, says the zebra. " * 300
    (tmp_path / "one.jsonl").write_text(json.dumps({"product": "Nuvora N5", "text": words}))
    site.run("import", tmp_path / "one.jsonl", SAMPLES / "phones.jsonl")

    def holders():
        files = (path for path in site.home.rglob("*") if path.is_file())
        return [path.name for path in files if b"says the zebra" in path.read_bytes()]

    assert holders()
    site.python(
        "from products.imports import erasure; from products.models import Text; erasure.erase_text(Text.objects.first())"
    )
    assert holders() == []


def test_a_backup_made_while_serving_moves_a_site_to_postgresql_and_back(
    site, large_site, tmp_path
):
    def compared(where):
        return where.json("compare", "Nuvora N5", "Tavrix T3")

    site.serve("--demo")
    large_site.serve()
    site.run("backup", tmp_path / "small.zip")
    large_site.run("restore", tmp_path / "small.zip")
    assert json.loads(large_site.get("/api/v1/compare/nuvora-n5/tavrix-t3")) == compared(site)
    assert large_site.json("import", SAMPLES / "phones.jsonl")["new"] == 0
    (tmp_path / "more.csv").write_text("product,text\nNuvora N5,The battery is great\n")
    large_site.run("import", tmp_path / "more.csv")
    large_site.run("backup", tmp_path / "large.zip")
    assert "--replace" in site.run("restore", tmp_path / "large.zip", check=False).stderr
    site.run("restore", tmp_path / "large.zip", "--replace")
    assert json.loads(site.get("/api/v1/compare/nuvora-n5/tavrix-t3")) == compared(large_site)


def test_every_released_data_folder_opens_whole(tmp_path):
    releases = sorted((ROOT / "tests/released").glob("*.zip"))
    assert releases
    for release in releases:
        expected = json.loads(release.with_suffix(".json").read_text("utf-8"))
        with Site(tmp_path / release.stem) as site, zipfile.ZipFile(release) as archive:
            archive.extractall(site.home)
            site.serve("--no-worker")
            for path, answer in expected["answers"].items():
                assert holds(json.loads(site.get(path)), answer), path
            assert {
                table: site.sql(f"SELECT count(*) FROM {table}")[0][0] for table in expected["rows"]
            } == expected["rows"]
            site.python(
                "from products.models import Report; from products.reports.snapshot import AS_JSON; AS_JSON.validate_python(Report.objects.get().snapshot)"
            )


def holds(found, expected):
    """A later release may add keys."""
    if isinstance(expected, dict):
        return all(key in found and holds(found[key], value) for key, value in expected.items())
    if isinstance(expected, list):
        return len(found) == len(expected) and all(map(holds, found, expected))
    return found == expected


def test_the_production_setup_passes_djangos_checks_and_its_health_check(large_site):
    large_site.serve()
    assert json.loads(large_site.get("/healthz"))["broker"]
    large_site.env["TARJIH_URL"] = "https://reviews.example.com"
    assert "no issues" in large_site.run("check", "--deploy").stdout
