"""Moved. Import from prepared.py and output.py."""

from smotecls_core.pipeline.output import Output as Output
from smotecls_core.pipeline.prepared import Prepared as Prepared
