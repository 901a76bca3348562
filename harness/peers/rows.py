"""peers.csv, which `triptych report` shows: a row for each program on each problem."""

import csv
from dataclasses import asdict, dataclass, fields
from pathlib import Path


@dataclass
class Row:
    peer: str
    algorithm: str
    problem: str
    program: str
    backend: str  # empty unless the program is Triptych
    device: str
    stage: str
    measure: str
    limit: float
    status: str = ""
    median_ms: float | None = None
    spread_ms: float | None = None
    samples: int | None = None
    error: float | None = None
    note: str = ""
    throttled: str = ""  # Only stored tables have it.
    samples_ms: str = ""


COLUMNS = [field.name for field in fields(Row)]


class PeerTable:
    def __init__(self, folder: Path) -> None:
        self.path = folder / "peers.csv"
        self.rows: list[dict[str, object]] = []
        if not self.path.exists():
            return
        with self.path.open(newline="", encoding="utf-8-sig", errors="replace") as file:
            reader = csv.DictReader(file)
            if reader.fieldnames != COLUMNS:
                raise FileExistsError(f"{self.path} is not a table of peers; choose another --out")
            self.rows = [dict(row) for row in reader]

    def put(self, contest: list[Row]) -> None:
        """In place of any rows for that peer and problem. The file is replaced whole."""
        key = (contest[0].peer, contest[0].problem)
        self.rows = [row for row in self.rows if (row["peer"], row["problem"]) != key]
        self.rows += [rounded(row) for row in contest]
        draft = self.path.with_suffix(".part")
        try:
            with draft.open("w", newline="", encoding="utf-8") as file:
                writer = csv.DictWriter(file, COLUMNS, lineterminator="\n")
                writer.writeheader()
                writer.writerows(self.rows)
            draft.replace(self.path)
        finally:
            draft.unlink(missing_ok=True)


def rounded(row: Row) -> dict[str, object]:
    return {
        column: f"{value:.6g}" if isinstance(value, float) else value
        for column, value in asdict(row).items()
    }
