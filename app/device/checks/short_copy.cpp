// A copy back that takes as many bytes as the launch wrote elements, unless later copies take the rest.

#include "app/base/text.h"
#include "app/device/state.h"

namespace gridlens {
namespace {

class ShortCopyCheck final : public RunCheck {
 public:
  explicit ShortCopyCheck(DeviceState& device) : device_(device) {}

  void launched(const LaunchEvent& launch, std::vector<Finding>& /*findings*/) override {
    if (launch.launch->input.kernel.signature->fromLibrary) return;
    for (const auto& [region, allocation, use] : launch.used) {
      if (!use->stores.empty())
        written_[region->address] = {launch.launch->name(), launch.launch->place(), launch.launch->number, use->stores};
    }
  }

  void transferred(const TransferEvent& transfer) override {
    if (transfer.fillValue || (transfer.isLibraryCall && transfer.to.region))
      written_.erase(transfer.to.region->address);
    if (!transfer.reachesHost() || !written_.contains(transfer.from.region->address)) return;
    const Region& region = *transfer.from.region;
    const Written& written = written_[region.address];
    const ByteRange copied = hullOf(transfer.from.bytes);
    const Count size = region.type.bytes;
    if (copied.begin > 0) suspects_.erase(region.address);  // it comes back in pieces
    if (size == 1 || copied.size() == size || copied.begin != written.bytes.begin ||
        copied.size() * size != written.bytes.size())
      return;
    Finding finding{FindingCode::shortCopy, "Only a part of {0} is copied back"_t(region.title()),
                    "At {0} the copy takes {1} bytes, but {2} wrote {1} elements of {3} bytes."_t(
                        device_.place().text(), grouped(copied.size()), written.kernel, size),
                    "Multiply by sizeof({0})."_t(region.type.name)};
    finding.addPlaces({device_.place(), written.place});
    finding.launch = written.launch;
    suspects_.insert_or_assign(region.address, finding);
  }

  void released(LiveRegion& region) override {
    written_.erase(region.address);
    if (const auto suspect = suspects_.extract(region.address)) device_.journal.report(suspect.mapped());
  }

  void ended(std::optional<int> /*exitCode*/) override {
    for (const auto& [address, finding] : suspects_) device_.journal.report(finding);
  }

 private:
  struct Written {
    std::string kernel;
    FileLine place;
    std::optional<std::size_t> launch;
    ByteRange bytes;
  };

  DeviceState& device_;
  // Both by region.
  std::map<Word, Written> written_;
  std::map<Word, Finding> suspects_;
};

}  // namespace

std::unique_ptr<RunCheck> run_checks::shortCopy(DeviceState& device) {
  return std::make_unique<ShortCopyCheck>(device);
}

}  // namespace gridlens
