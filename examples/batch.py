"""Counts the markings of the filter lock for several sizes, in one Java process."""
import json
import subprocess

with subprocess.Popen(["bin/semiflow", "batch"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as semiflow:
    def ask(*arguments):
        print(json.dumps(arguments), file=semiflow.stdin, flush=True)
        return json.loads(semiflow.stdout.readline())

    for n in range(2, 5):
        print(n, ask("states", "examples/filter.sem", "-D", f"N={n}")["states"])
