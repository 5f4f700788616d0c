"""What the comparisons with other programs share."""

import re
import subprocess
import sys
from pathlib import Path

CHARGE_COLUMN = 10


def run(folder: Path, *command: str) -> str:
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        sys.exit(f"{' '.join(command)} failed:\n{done.stdout[-2000:]}{done.stderr[-2000:]}")
    return done.stdout


def number_in(text: str, pattern: str) -> float:
    found = re.search(pattern, text)
    if found is None:
        sys.exit(f"nothing like {pattern!r} in:\n{text[-2000:]}")
    return float(found.group(1))


def write_gromacs_system(folder: Path) -> list[int]:
    """Converts the plasma in start.xyz, and returns the row that each of its atoms came from."""
    lines = (folder / "start.xyz").read_text().splitlines()
    side = number_in(lines[1], r'Lattice="(\S+)')
    rows = [line.split() for line in lines[2:]]
    order = sorted(range(len(rows)), key=lambda row: rows[row][CHARGE_COLUMN] != "-1")
    ordered = [rows[row] for row in order]
    negative = sum(words[CHARGE_COLUMN] == "-1" for words in ordered)
    kinds = [("minus", -1, negative), ("plus", 1, len(ordered) - negative)]
    topology = "[ defaults ]\n1 1\n[ atomtypes ]\nion 1 0 A 0 1\n"
    for name, charge, _ in kinds:
        topology += f"[ moleculetype ]\n{name} 0\n[ atoms ]\n1 ion 1 ION X 1 {charge} 1\n"
    topology += "[ system ]\nplasma\n[ molecules ]\n"
    topology += "".join(f"{name} {count}\n" for name, _, count in kinds)
    (folder / "topol.top").write_text(topology)
    with (folder / "conf.gro").open("w") as conf:
        conf.write(f"plasma\n{len(ordered)}\n")
        for words in ordered:
            values = "".join(f"{float(word):12.7f}" for word in words[1:7])
            conf.write(f"    1ION      X    1{values}\n")
        conf.write(f"{side} {side} {side}\n")
    return order
