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
             for number, part in enumerate(["assert(", "atomic { ", "if :: ", "- "])}
    results = daemon.run(write_files(tmp_path, files))["results"]
    assert {result["task"] + ".pml" for result in results} == set(files)
    assert all("nested deeper than the limit" in result["detail"] for result in results), results


def test_a_wide_and_long_roster_is_refused(daemon, tmp_path):
    (tmp_path / "r.csv").write_text("id" + ",x" * 20_000 + "\n" + "s1,x\n" * 50_000)
    done = daemon.spinctl("grade", COURSE / "rubric", COURSE / "class", "--roster",
                          tmp_path / "r.csv")
    assert done.returncode == 2 and "limit of 2000000 cells" in done.stderr


def test_a_flood_of_errors_is_cut_short(daemon, tmp_path):
    model = "init { skip; " + "byte;\n" * 200_000 + "}"
    (result,) = daemon.run(write_files(tmp_path, {"m.pml": model}))["results"]
    assert result["kind"] == "syntax" and 1 <= len(result["diagnostics"]) <= 20


def test_macros_and_inlines_that_multiply_are_refused(daemon, tmp_path):
    macros = "".join(f"#define M{i} M{i + 1} M{i + 1}\n" for i in range(60))
    inlines = "".join(f"inline f{i + 1}() {{ f{i}(); f{i}() }}\n" for i in range(60))
    files = {"text.pml": macros + "init { M0 }", "none.pml": macros + "#define M60\ninit { M0 }",
             "calls.pml": "inline f0() { skip }\n" + inlines + "init { f60() }"}
    results = daemon.run(write_files(tmp_path, files))["results"]
    assert ["limit of 8 MB" in result["detail"] for result in results] == [True] * 3, results


def test_reading_a_model_is_under_the_limits_of_its_stage(start_daemon, tmp_path):
    daemon = start_daemon({"limits": {"generate": {"memory_mb": 32}}})
    model = "byte x; init { " + "x = x + 1;\n" * 300_000 + "}"
    (result,) = daemon.run(write_files(tmp_path, {"m.pml": model}))["results"]
    assert result["kind"] == "limit" and "memory limit" in result["detail"]
