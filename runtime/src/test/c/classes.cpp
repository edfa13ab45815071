// C++ that needs its library. With an argument, a task throws.
#include <ocr.h>

#include <iostream>
#include <numeric>
#include <stdexcept>
#include <vector>

extern "C" u64 twice(u64 value);

namespace grid {
struct Solver {
  static ocrGuid_t step(u32 paramc, u64 *paramv, u32, ocrEdtDep_t[]) {
    std::vector<u64> values(paramv, paramv + paramc);
    if (values[0] > 1) throw std::runtime_error("diverged");
    std::cout << "sum " << twice(std::accumulate(values.begin(), values.end(), u64{0})) << "\n";
    ::ocrShutdown();
    return NULL_GUID;
  }
};
}  // namespace grid

ocrGuid_t mainEdt(u32, u64 *, u32, ocrEdtDep_t depv[]) {
  const u64 params[] = {ocrGetArgc(depv[0].ptr), 20};
  ocrGuid_t solver;
  ocrEdtTemplateCreate(&solver, grid::Solver::step, 2, 0);
  ocrEdtCreate(nullptr, solver, 2, params, 0, nullptr, EDT_PROP_NONE, NULL_HINT, nullptr);
  return NULL_GUID;
}
