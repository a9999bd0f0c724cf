console.log(PACKAGE_VERSION);
