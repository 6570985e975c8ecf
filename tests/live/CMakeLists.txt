rhodes_tests(live LINKS rhodes_feeds)
