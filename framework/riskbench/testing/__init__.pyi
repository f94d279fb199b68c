from .checks import ConformanceError as ConformanceError
from .metrics import check_metric as check_metric
from .models import check_model as check_model
from .readers import check_reader as check_reader
from .sampling import random_people as random_people
from .strategies import cohorts as cohorts
from .strategies import people as people
