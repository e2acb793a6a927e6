# The types of the extension module, a file for each part.

from ._combinatorics import *
from ._compression import *
from ._cover import *
from ._graph import *
from ._huffman import *
from ._puzzle import *
from ._queens import *
from ._routes import *
from ._search import *
from ._shared import *
