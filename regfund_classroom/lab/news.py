"""Tell a student what `regfund start` did to their folder."""

import datetime
from pathlib import Path

from ..files import write_atomically
from .renewing import Changes, Offer

PAGE = "updates.md"
ADVICE = (
    "Yours are as you left them, and you can go on with them. Or move to the newer one when it "
    "suits you, and copy your work across."
)


def for_the_terminal(changes: Changes, folder: Path) -> list[str]:
    counts = {"copied": len(changes.copied), "renewed": len(changes.renewed)}
    done = [f"{n} file{'' if n == 1 else 's'} {verb}" for verb, n in counts.items() if n]
    lines = [f"Your course is in {folder.resolve()}{': ' if done else ''}{', '.join(done)}."]
    if changes.offers:
        lines += ["", "A newer edition lies beside each of these, which you have changed:"]
        for offer in changes.offers:
            lines.append(f"  {offer.theirs.relative_to(folder)}  ->  {offer.newer.name}")
        lines.append(ADVICE)
    return lines + [f"Not everything was renewed: {problem}" for problem in changes.problems]


def add_to_the_page(offers: list[Offer], folder: Path) -> None:
    """For those who never look at the terminal, or have none. What the page held stays below."""

    def link(path: Path) -> str:
        name = path.relative_to(folder).as_posix()
        return f"[{name}](<{name}>)"

    lines = [
        f"# The course was updated ({datetime.date.today()})",
        "",
        f"There is a newer edition of each of these files, which you have changed. {ADVICE}",
        "",
        "| Yours | The newer one |",
        "|---|---|",
        *(f"| {link(offer.theirs)} | {link(offer.newer)} |" for offer in offers),
    ]
    page = folder / PAGE
    earlier = b"\n" + page.read_bytes() if page.exists() else b""
    write_atomically(page, ["\n".join(lines), "\n", earlier])
