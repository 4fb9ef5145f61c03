"""The ids that the Hub gives to licences."""

import difflib

from corpustools.core.errors import InputError

_IDS = """
cc0-1.0 cc-by-4.0 cc-by-sa-4.0 cc-by-nc-4.0 cc-by-nc-sa-4.0 cc-by-nd-4.0 cc-by-nc-nd-4.0 cc-by-3.0 cc-by-sa-3.0
cc-by-nc-3.0 cc-by-nc-sa-3.0 cc-by-nc-nd-3.0 cc-by-2.5 cc-by-2.0 cc-by-nc-2.0 cc-by-nc-sa-2.0 cc odc-by odbl pddl c-uda
cdla-sharing-1.0 cdla-permissive-1.0 cdla-permissive-2.0 etalab-2.0 lgpl-lr gfdl apache-2.0 mit afl-3.0 artistic-2.0
bsl-1.0 bsd bsd-2-clause bsd-3-clause bsd-3-clause-clear ecl-2.0 epl-1.0 epl-2.0 eupl-1.1 agpl-3.0 gpl gpl-2.0 gpl-3.0
lgpl lgpl-2.1 lgpl-3.0 isc lppl-1.3c ms-pl mpl-2.0 osl-3.0 postgresql ofl-1.1 ncsa unlicense wtfpl zlib openrail
openrail++ bigscience-openrail-m creativeml-openrail-m bigscience-bloom-rail-1.0 bigcode-openrail-m llama2 gemma
unknown other""".split()  # noqa: SIM905


def find_licence(text: str) -> str | None:
    """The Hub's id for a licence as people write it: `CC BY-SA 4.0` is `cc-by-sa-4.0`. Never a guess."""
    return _spelled(text) if _spelled(text) in _IDS else None


def licence_id(text: str) -> str:
    if found := find_licence(text):
        return found
    close = difflib.get_close_matches(_spelled(text), _IDS, n=3) or _IDS[:3]
    raise InputError(
        f"--license {text!r} is not a licence id of the Hub, such as {', '.join(close)}. "
        "For any other, give --license other, and add license_name and license_link to the metadata in README.md."
    )


def _spelled(text: str) -> str:
    return "-".join(text.lower().replace("_", " ").split())
