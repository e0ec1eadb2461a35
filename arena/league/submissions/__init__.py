"""What students write and send: drafts, tries and versions, and the checking of them."""
