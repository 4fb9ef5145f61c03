from .alignment.documents import align as align
from .api import audit as audit
from .api import clean as clean
from .api import score as score
from .drafting import draft as draft
from .errors import InputError as InputError
from .evaluation import evaluate as evaluate
from .langid.api import identify as identify
from .langid.api import identify_file as identify_file
from .ledger import scan_ledger as scan_ledger
from .normalizing import normalize_file as normalize_file
from .outputs.explain import explain as explain
from .outputs.export import export as export
from .outputs.publish import publish as publish
from .outputs.summary import read_summary as read_summary
from .review.batches import export_batch as export_batch
from .review.batches import import_batch as import_batch
from .review.server import serve_review as serve_review

__version__: str
