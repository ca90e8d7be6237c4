#pragma once

namespace weft::test {

/// Runs the linked test cases with private cache, data and settings folders.
int runTests(int argc, char** argv);

} // namespace weft::test
