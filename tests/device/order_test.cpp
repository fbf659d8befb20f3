// Random programs of streams, events and copies, against a search through every order that CUDA allows.

#include <random>

#include "tests/device/listed_host.h"

namespace gridlens::test {
namespace {

constexpr int kLegacy = 0;
constexpr int kNonBlocking = 3;
constexpr int kStreams = 5;  // the others block, and the last is the thread's own
constexpr int kEvents = 2;
constexpr int kPieces = 4;
constexpr int kPieceInts = 4;

struct Action {
  enum Kind : std::uint8_t { fill, copy, launch, copyOut, record, follow, waitStream, waitEvent, waitDevice, kKinds };

  bool isQueued() const { return kind <= follow; }
  bool reads() const { return kind == copy || kind == launch || kind == copyOut; }
  bool writes() const { return kind <= launch; }
  bool holdsHost() const { return kind == copyOut || !isQueued(); }

  Kind kind;
  int stream, event, from, to;
};

// Actions end one at a time. Two race if either may end before the other, while they touch one piece.
class AllOrders {
 public:
  explicit AllOrders(const std::vector<Action>& actions) : actions_(actions), mayPrecede_(actions.size()) { search(0); }

  bool races(std::size_t later) const {
    const Action& b = actions_[later];
    for (std::size_t earlier = 0; earlier < later; ++earlier) {
      const Action& a = actions_[earlier];
      const bool conflict = (a.writes() && b.writes() && a.to == b.to) || (a.writes() && b.reads() && a.to == b.from) ||
                            (a.reads() && b.writes() && a.from == b.to);
      if (conflict && (mayPrecede_[later] >> earlier & 1) != 0) return true;
    }
    return false;
  }

 private:
  bool waitsFor(std::size_t later, std::size_t earlier) const {
    const Action& a = actions_[earlier];
    const Action& b = actions_[later];
    if (a.holdsHost() || b.kind == Action::waitDevice) return true;
    const auto recordsIt = [&](const Action& each) { return each.kind == Action::record && each.event == b.event; };
    const bool isItsEvent =
        recordsIt(a) && std::ranges::none_of(std::span(actions_).first(later).subspan(earlier + 1), recordsIt);
    if (b.kind == Action::waitEvent || (b.kind == Action::follow && isItsEvent)) return isItsEvent;
    if (a.stream == b.stream) return true;
    // A wait puts nothing into a blocking stream that would have to follow the legacy one.
    return (b.stream == kLegacy && a.stream != kNonBlocking) ||
           (b.isQueued() && a.stream == kLegacy && b.stream != kNonBlocking);
  }

  void search(unsigned ended) {
    if (!seen_.insert(ended).second) return;
    for (std::size_t next = 0; next < actions_.size(); ++next) {
      bool isReady = (ended >> next & 1) == 0;
      for (std::size_t earlier = 0; isReady && earlier < next; ++earlier)
        isReady = (ended >> earlier & 1) != 0 || !waitsFor(next, earlier);
      if (!isReady) continue;
      mayPrecede_[next] |= ~ended;
      search(ended | 1U << next);
    }
  }

  const std::vector<Action>& actions_;
  std::vector<unsigned> mayPrecede_;
  std::set<unsigned> seen_;
};

// The positions of those that get a stream_race.
std::set<std::size_t> racesOnDevice(const std::vector<Action>& actions) {
  using namespace runtime;
  ListedHost host;
  const Word data = host.zeros(Word{kPieces} * kPieceInts);
  const Word pageable = host.memory.hold(ptx::Bytes(kPieceInts * sizeof(int)));
  const std::array<Word, kStreams> streams{0, host.ask(CreateStream{}), host.ask(CreateStream{}),
                                           host.ask(CreateStream{{1, 0}}), kPerThreadStream};
  const std::array<Word, kEvents> events{host.ask(CreateEvent{}), host.ask(CreateEvent{})};
  host.send(WaitForDevice{});
  const int firstLine = host.line + 1;
  for (const Action& action : actions) {
    const Box box{kPieceInts * sizeof(int)};
    const Word from = data + action.from * box.bytes;
    const Word to = data + action.to * box.bytes;
    const Word stream = streams.at(action.stream);
    const Word event = events.at(action.event);
    const std::array<Command, Action::kKinds> commands{Fill{{to}, box, 2 + host.line, stream, true},
                                                       Copy{{to}, {from}, box, Direction::inferred, stream, true},
                                                       host.launchOf(ListedHost::add, from, to, kPieceInts, 1, stream),
                                                       Copy{{pageable}, {from}, box, Direction::inferred, stream, true},
                                                       RecordEvent{event, stream},
                                                       FollowEvent{stream, event},
                                                       WaitForStream{stream},
                                                       WaitForEvent{event},
                                                       WaitForDevice{}};
    EXPECT_EQ(host.send(commands.at(action.kind)).error, kSuccess);
  }
  host.finish();
  std::set<std::size_t> racing;
  for (const Finding& finding : host.journal.run.findings) {
    EXPECT_EQ(finding.code, FindingCode::streamRace) << finding.message().english();
    racing.insert(finding.line() - firstLine);
  }
  return racing;
}

TEST(StreamOrder, AgreesWithASearchOfAllOrders) {
  std::mt19937 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
  const auto below = [&](int count) { return static_cast<int>(random() % count); };
  std::array<int, 2> verdicts{};
  for (int program = 0; program < 600; ++program) {
    std::vector<Action> actions(4 + below(8));
    for (Action& action : actions) {
      action = {static_cast<Action::Kind>(below(Action::kKinds)), below(kStreams), below(kEvents), below(kPieces)};
      action.to = (action.from + 1 + below(kPieces - 1)) % kPieces;
    }
    const AllOrders orders(actions);
    std::set<std::size_t> racing;
    for (std::size_t at = 0; at < actions.size(); ++at) {
      if (orders.races(at)) racing.insert(at);
    }
    ASSERT_EQ(racesOnDevice(actions), racing) << "program " << program;
    ++verdicts.at(racing.empty() ? 0 : 1);
  }
  EXPECT_GT(std::ranges::min(verdicts), 100);
}

}  // namespace
}  // namespace gridlens::test
