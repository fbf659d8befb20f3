// The observers' summaries against the same sums over a plain list of the accesses.

#include <fmt/format.h>
#include <rapidcheck.h>

#include "app/ptx/observers/coverage.h"
#include "app/ptx/observers/requests.h"
#include "tests/ptx/kernels.h"

namespace gridlens::ptx {
namespace {

// One write of `bytes` at (t * step + shift) % period pieces of that size.
std::string anyWrite() {
  const int bytes = *rc::gen::element(1, 4, 4, 8);
  const bool atomic = bytes == 4 && *rc::gen::element(false, false, true);
  return fmt::format("mad.lo.u32 %a, %t, {}, {}; rem.u32 %a, %a, {}; mad.wide.u32 %A, %a, {}, %out; {} [%A], {};",
                     *rc::gen::element(1, 1, 2, 0), *rc::gen::element(0, 0, 1, 5000),
                     *rc::gen::element(7, 9000, 100000), bytes,
                     atomic ? "red.global.add.u32" : fmt::format("st.global.u{}", 8 * bytes), bytes == 8 ? "%A" : "%a");
}

TEST(Observing, CoverageAndRequestsFollowFromTheAccesses) {
  EXPECT_TRUE(rc::check([] {
    constexpr std::int64_t kBytes = 36000;
    const std::int64_t elementBytes = *rc::gen::element(1, 4, 8, 12);
    TestLaunch launch = launchOf(100, *rc::gen::element(1, 1, 1, 1, 1, 1, 1, 90));
    launch.buffers[0].resize(kBytes);
    Coverage coverage(0, false, kBytes, elementBytes);
    Requests requests(std::int64_t{4} * launch.grid[0]);
    const Outcome outcome = interpret(parse(kernelWith(anyWrite() + anyWrite() + "ret;")), launch, [&] {
      Observers observers;
      observers.push_back(coverage.observer());
      observers.push_back(requests.observer());
      return observers;
    });

    std::vector<std::int64_t> writer(kBytes, -1);  // -2 for atomics alone, -3 for two threads
    std::set<std::pair<std::int64_t, std::int64_t>> threadsAt;
    std::set<std::array<std::int64_t, 3>> sectors;
    for (std::int64_t t = 0; t < outcome.threads; ++t) {
      for (std::int64_t n = 0; n < 2; ++n) {
        const Access& access = outcome.accessesOf(t).at(n);
        sectors.insert({t / 100 * 4 + t % 100 / 32, n, access.offset / 32});
        for (std::int64_t at = access.offset; at < access.offset + access.bytes && access.performed; ++at) {
          std::int64_t& known = writer[at];
          if (access.kind == AccessKind::atomic) {
            known = known == -1 ? -2 : known;
          } else {
            known = known == -1 || known == -2 || known == t ? t : -3;
          }
          threadsAt.emplace(at / elementBytes, t);
        }
      }
    }
    std::string expected;
    for (auto at = writer.begin(); at != writer.end(); at += elementBytes) {
      const auto untouched = std::count(at, at + elementBytes, -1);
      expected += untouched == elementBytes                   ? '\0'
                  : untouched > 0                             ? 'p'
                  : std::count(at, at + elementBytes, -3) > 0 ? 'a'
                                                              : 'o';
    }
    Bytes marks(expected.size());
    coverage.mark(0, marks, {'o', 'a', 'p'});
    RC_ASSERT(std::ranges::equal(marks, expected));
    std::set<std::pair<std::int64_t, std::int64_t>> listed;
    coverage.forEachThread(0, std::ssize(marks),
                           [&](std::int64_t element, std::int64_t t) { listed.emplace(element, t); });
    RC_ASSERT(static_cast<bool>(listed == threadsAt));
    RC_ASSERT(requests.stores.requests == 2 * std::ssize(requests.kinds));
    RC_ASSERT(requests.stores.sectors == std::ssize(sectors));
  }));
}

}  // namespace
}  // namespace gridlens::ptx
