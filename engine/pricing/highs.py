"""Starting the HiGHS solver. It is imported late, because it is slow to load."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from highspy import Highs


def new_solver() -> "Highs":
    import highspy

    solver = highspy.Highs()  # type: ignore[no-untyped-call]
    solver.setOptionValue("output_flag", False)
    # Worker threads do not survive a fork, and a child would wait for them for ever.
    solver.setOptionValue("threads", 1)
    return solver


def run(solver: "Highs") -> None:
    # HiGHS keeps a pool for each calling thread, and refuses to run if the host program has made a larger one there.
    if solver.run().name == "kError":
        from concurrent.futures import ThreadPoolExecutor

        with ThreadPoolExecutor(1) as fresh_thread:
            fresh_thread.submit(solver.run).result()
