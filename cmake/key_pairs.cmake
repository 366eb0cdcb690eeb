# CreateKeyPair makes real keys, with nettle's public-key half.
pkg_check_modules(PUBLIC_KEY REQUIRED IMPORTED_TARGET hogweed gmp)
target_link_libraries(understudy_core PUBLIC PkgConfig::PUBLIC_KEY)
