"""Times oneDAL for speed.R and wide.R. Prints the seconds to fit and to predict, and the test error."""

import statistics
import sys
import time

import daal4py
import numpy as np
from sklearnex.svm import SVC, SVR


def timed(run, budget):
    times = []
    while sum(times) < budget:
        start = clock()
        value = run()
        times.append(clock() - start)
    return value, statistics.median(times)


path, rows, columns, cost, classes, threads = sys.argv[1:7]
clock = time.process_time if "--cpu" in sys.argv else time.perf_counter
rows, columns, classes = int(rows), int(columns), classes == "TRUE"
daal4py.daalinit(int(threads))
table = np.fromfile(path).reshape(columns + 1, -1).T
x, y = np.ascontiguousarray(table[:, :-1]), np.ascontiguousarray(table[:, -1])

settings = dict(C=float(cost), gamma=1 / columns, tol=1e-3, cache_size=2000)
model = SVC(**settings) if classes else SVR(epsilon=0.1, **settings)
model.fit(x[:200], y[:200])  # loads the library outside the timing
_, fitting = timed(lambda: model.fit(x[:rows], y[:rows]), 1)
predicted, predicting = timed(lambda: model.predict(x[rows:]), 0.3)
misses = predicted - y[rows:]
print(fitting, predicting, np.mean(misses != 0) if classes else np.sqrt(np.mean(misses**2)))
