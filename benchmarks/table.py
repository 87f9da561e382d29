"""Times as the rows of a Markdown table."""

from __future__ import annotations

HEADER = "| Job | pyglmr | Peers | Times as fast | Goal |\n|---|--:|---|--:|--:|"


def duration(value: float) -> str:
    return f"{value:.3g} s" if value >= 0.9995 else f"{value * 1000:.3g} ms"


def row(name: str, ours: float, peers: dict[str, float], goal: float = 1) -> str:
    if not peers:
        return f"| {name} | {duration(ours)} | | | |"
    ratio = min(peers.values()) / ours
    listed = ", ".join(f"{peer} {duration(time)}" for peer, time in peers.items())
    verdict = "" if ratio >= goal else " (missed)"
    shown = f"{ratio:.1f}" if ratio >= 0.95 else f"{ratio:.2f}"
    return f"| {name} | {duration(ours)} | {listed} | {shown} | {goal:.3g}{verdict} |"
