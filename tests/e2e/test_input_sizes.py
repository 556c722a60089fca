"""Odd input of a large size gets its verdict or a quick refusal."""

from courses import COURSE, write_files


def test_an_include_is_found_after_any_text(daemon, tmp_path):
    fillers = {"comment": "/*" + "x " * 6_000_000 + "*/",
               "quotes": "#if 0\n" + '"\\' * 300_000 + "n\n#endif"}
    files = {f"{name}.pml": f'{text}\n#include "m.h"\n' for name, text in fillers.items()}
    output = daemon.run(write_files(tmp_path, {**files, "m.h": "init { assert(false) }"}))
    assert [result["kind"] for result in output["results"]] == ["assertion"] * len(fillers)


def test_deep_nesting_in_a_model_is_refused(daemon, tmp_path):
    files = {f"m{number}.pml": "init { " + part * 100_000
             for number, part in enumerate(["assert(", "atomic { ", "proctype p "])}
    results = daemon.run(write_files(tmp_path, files))["results"]
    assert {result["task"] + ".pml" for result in results} == set(files)
    assert all("nested deeper than the limit" in result["detail"] for result in results), results


def test_a_wide_and_long_roster_is_refused(daemon, tmp_path):
    (tmp_path / "r.csv").write_text("id" + ",x" * 20_000 + "\n" + "s1,x\n" * 50_000)
    done = daemon.spinctl("grade", COURSE / "rubric", COURSE / "class", "--roster",
                          tmp_path / "r.csv")
    assert done.returncode == 2 and "limit of 2000000 cells" in done.stderr


def test_a_late_array_is_found_after_any_declarations(daemon, tmp_path):
    model = "init { skip; " + "byte " * 200_000 + "b; chan c = [1] of {byte}; byte a[3] = 7 }"
    (result,) = daemon.run(write_files(tmp_path, {"m.pml": model}))["results"]
    assert "does not fill the array a" in result["detail"]
