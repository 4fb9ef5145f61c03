from .api import audit as audit
from .api import clean as clean
from .api import score as score
from .core.errors import InputError as InputError
from .core.ledger import scan_ledger as scan_ledger
from .core.summary import read_summary as read_summary
from .dataset.export import export as export
from .dataset.publish import publish as publish
from .dataset.versions.diff import diff as diff
from .report.explain import explain as explain
from .review.batches import export_batch as export_batch
from .review.batches import import_batch as import_batch
from .review.server import serve_review as serve_review
from .stages.corpus import Corpus as Corpus
from .stages.stage import Batch as Batch
from .stages.stage import CorpusStage as CorpusStage
from .stages.stage import Group as Group
from .stages.stage import Reason as Reason
from .stages.stage import RowStage as RowStage
from .tools.align import align as align
from .tools.draft import draft as draft
from .tools.evaluate import evaluate as evaluate
from .tools.identify import identify as identify
from .tools.identify import identify_file as identify_file
from .tools.mine import mine as mine
from .tools.normalize import normalize_file as normalize_file

__version__: str
