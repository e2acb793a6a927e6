"""Completes queens boards with OR-Tools CP-SAT, on one thread.

Reads a JSON board a line. For each it prints the outcome and the seconds that the solver took,
without the building of the model. The model has a variable for each open square. Arguments: the
file, the seconds allowed a board, and any solver settings as NAME=NUMBER.
"""

import json
import sys
import time
from collections import defaultdict

from ortools.sat.python import cp_model

Square = tuple[int, int]


def lines(square: Square) -> list[tuple[str, int]]:
    row, column = square
    return [("row", row), ("column", column), ("fall", row - column), ("rise", row + column)]


def model_of(size: int, queens: list[Square], blocked: set[Square]) -> cp_model.CpModel:
    model = cp_model.CpModel()
    taken = {line for queen in queens for line in lines(queen)}
    numbers = range(1, size + 1)
    on_line: defaultdict[tuple[str, int], list[cp_model.IntVar]] = defaultdict(list)
    for square in ((row, column) for row in numbers for column in numbers):
        if square not in blocked and taken.isdisjoint(lines(square)):
            queen = model.new_bool_var("")
            for line in lines(square):
                on_line[line].append(queen)
    for line in ((kind, number) for kind in ("row", "column") for number in numbers):
        if line not in taken:
            model.add_exactly_one(on_line.pop(line, []))
    for diagonal in on_line.values():
        model.add_at_most_one(diagonal)
    return model


def main() -> None:
    with open(sys.argv[1], encoding="utf-8") as boards:
        for text in boards:
            board = json.loads(text)
            queens, blocked = (
                [(at["row"], at["column"]) for at in board[name]] for name in ("queens", "blocked")
            )
            model = model_of(board["size"], queens, set(blocked))
            solver = cp_model.CpSolver()
            solver.parameters.num_workers = 1
            solver.parameters.max_time_in_seconds = float(sys.argv[2])
            for setting in sys.argv[3:]:
                name, value = setting.split("=")
                setattr(solver.parameters, name, int(value))
            started = time.process_time()
            status = solver.solve(model)
            seconds = time.process_time() - started
            outcomes = {cp_model.OPTIMAL: "solved", cp_model.INFEASIBLE: "impossible"}
            print(outcomes.get(status, "gave-up"), seconds)


if __name__ == "__main__":
    main()
