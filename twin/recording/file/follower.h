#pragma once

#include "twin/recording/file/store.h"

namespace rhodes::storage {

/// Gives a reader the recording as it is now, while a writer may be adding to it. A store that it gave
/// only ever grows, so work on one is not disturbed when the writer turns its journal into tiles.
class Follower {
public:
    /// Throws Error.
    explicit Follower(const std::filesystem::path& file);
    /// For the store that a writer is filling.
    explicit Follower(std::shared_ptr<Store> store) : m_store(std::move(store)) {}

    std::shared_ptr<Store> store();

private:
    std::filesystem::path m_file;
    std::mutex m_mutex;
    std::shared_ptr<Store> m_store;
    int m_catchUps = 0;
};

} // namespace rhodes::storage
