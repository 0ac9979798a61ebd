"""Runs one module of tests on the design that is generated in the current folder.

A second argument is a regular expression that picks tests by name.
"""

import sys
from pathlib import Path

from cocotb_tools.check_results import get_results
from cocotb_tools.runner import get_runner

folder = Path.cwd()
runner = get_runner("icarus")
sources = [folder / line for line in (folder / "noc.f").read_text().splitlines()]
runner.build(sources=sources, hdl_toplevel="noc", timescale=("1ns", "1ps"))
results = runner.test(
    test_module=sys.argv[1],
    hdl_toplevel="noc",
    seed=1,
    test_filter=sys.argv[2] if len(sys.argv) > 2 else None,
    extra_env={"NETLIST": str(folder / "netlist.json"), "PYTHONWARNINGS": "ignore"},
)
tests, failures = get_results(results)
print(f"{tests} tests, {failures} failed")
sys.exit(failures > 0 or tests == 0)
