#include "voxel/stowage.hpp"

#include <utility>
#include <vector>

namespace corrie {

const Stowed* Stowage::find(StackKey key) const {
  const auto district = districts_.find(district_of(key));
  if (district == districts_.end()) return nullptr;
  const auto found = district->second->columns.find(key);
  return found != district->second->columns.end() ? &found->second : nullptr;
}

void Stowage::for_each(FunctionRef<void(StackKey, const Stowed&)> visit) const {
  for (const auto& [place, district] : districts_) {
    for (const auto& [key, column] : district->columns) visit(key, column);
  }
}

void Stowage::insert(StackKey key, Stowed column) {
  Page<District>& district = districts_[district_of(key)];
  if (!district) district = make_page<District>();
  if (column.page) ++pages_;
  district.write().columns.emplace(key, std::move(column));
}

void Stowage::erase(StackKey key) {
  const Stowed* const column = find(key);
  if (column == nullptr) return;
  if (column->page) --pages_;
  Page<District>& district = districts_.at(district_of(key));
  district.write().columns.erase(key);
  if (district->columns.empty()) districts_.erase(district_of(key));
}

void Stowage::District::hash_into(Hasher& hasher) const {
  for (const auto& [key, column] : columns) {
    hasher.add(key, column.hash, static_cast<bool>(column.page));
  }
}

void Stowage::hash_into(Hasher& hasher) const {
  for (const auto& [place, district] : districts_) hasher.add(district.hash());
}

Value Stowage::District::save(Saver& saver) const {
  std::vector<StackKey> keys;
  std::vector<Hash> hashes;
  Value::Array pages;
  for (const auto& entry : columns) {
    const Stowed& column = entry.second;
    keys.push_back(entry.first);
    hashes.push_back(column.hash);
    pages.push_back(
        column.page ? saver.keep("column", column.hash, [&] { return Value(column.page.read()); })
                    : Value());
  }
  return {{"keys", pack(keys)}, {"hashes", pack(hashes)}, {"pages", std::move(pages)}};
}

Value Stowage::save(Saver& saver) const {
  Value::Array links;
  for (const auto& entry : districts_) {
    links.push_back(
        saver.keep("district", entry.second.hash(), [&] { return entry.second->save(saver); }));
  }
  return links;
}

Stowage Stowage::load(const Reader& links, Loader& loader, const std::shared_ptr<Vault>& vault) {
  const auto deposit = [&](const Reader& page) { return Deposit(vault, page.string()); };
  Stowage stowage;
  const auto read_district = [&](const Reader& page) {
    const auto keys = unpack<StackKey>(page["keys"]);
    std::vector<Hash> hashes(keys.size());
    unpack(page["hashes"], hashes);
    const std::vector<Reader> pages = page["pages"].items(keys.size());
    for (std::size_t at = 0; at < keys.size(); ++at) {
      require_sound(stowage.find(keys[at]) == nullptr, "the place of a stored column");
      const bool stored = !pages[at].value().is_null();
      stowage.insert(keys[at], {hashes[at], stored ? loader.share(pages[at], deposit) : Deposit()});
    }
  };
  for (const Reader& link : links.items()) loader.load(link, read_district);
  return stowage;
}

}  // namespace corrie
