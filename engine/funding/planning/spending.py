"""What one day's move cost."""

from collections import Counter
from collections.abc import Sequence

from engine.core.batches.batch import Action
from engine.core.book import Book
from engine.funding.actions import costs
from engine.funding.actions.action import DeskAction
from engine.funding.finance import obligations
from engine.funding.planning.outlook import Outlook


def spent_on(outlook: Outlook, book: Book, actions: Sequence[Action], tonight: Book) -> Counter[str]:
    """By the request that each action serves. `book` is that morning's, and `tonight` what the actions left."""
    spent: Counter[str] = Counter()
    for action in (each for each in actions if isinstance(each, DeskAction)):
        spent[action.cost_heading(book)] += action.cost(book, outlook.period_years)
    for debt in obligations.overdue(tonight):
        since = max(book.today, debt.due.day)
        spent[costs.TREASURY] += costs.interest(book, debt, debt.principal, since, outlook.tomorrow)
    return spent
