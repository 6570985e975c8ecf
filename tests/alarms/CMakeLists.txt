rhodes_tests(alarms LINKS rhodes_feeds)
