# Prints how many microseconds find_package took.
cmake_minimum_required(VERSION 3.23)
project(timed LANGUAGES C CXX)

string(TIMESTAMP before "%s%f")
find_package(${PACKAGE} REQUIRED)
string(TIMESTAMP after "%s%f")
math(EXPR taken "${after} - ${before}")
message(STATUS "microseconds ${taken}")
