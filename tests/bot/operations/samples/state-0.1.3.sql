BEGIN TRANSACTION;
CREATE TABLE absences (
    server INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    member INTEGER NOT NULL,
    since REAL NOT NULL,
    PRIMARY KEY (server, member)
);
INSERT INTO "absences" VALUES(1456074443980800015,1456074443980800027,1767801600.0);
CREATE TABLE admin_jobs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    server INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    kind TEXT NOT NULL,
    member INTEGER,
    due_at REAL,
    details TEXT NOT NULL,
    UNIQUE (server, kind)
);
INSERT INTO "admin_jobs" VALUES(1,1456074443980800015,'retrain',NULL,NULL,'{"server":1456074443980800015,"kind":"retrain","channel":1456074443980800018,"area":"demo","town":"","centre":"","timezone":"","tries":1,"succeeded":true,"outcome":"The model of demo is up to date.","id":1}');
CREATE TABLE answers (
    server INTEGER NOT NULL,
    member INTEGER NOT NULL,
    dinner INTEGER NOT NULL REFERENCES dinners (id) ON DELETE CASCADE,
    topic TEXT NOT NULL,
    value TEXT NOT NULL,
    is_public INTEGER NOT NULL,
    PRIMARY KEY (server, member, dinner, topic),
    FOREIGN KEY (server, member) REFERENCES profiles ON DELETE CASCADE
);
INSERT INTO "answers" VALUES(1456074443980800015,1456074443980800024,5362353682751664,'price','2',1);
CREATE TABLE candidates (
    dinner INTEGER NOT NULL REFERENCES dinners (id) ON DELETE CASCADE,
    number INTEGER NOT NULL,
    place TEXT NOT NULL,
    origin TEXT NOT NULL,
    added_by INTEGER,
    vetoed INTEGER NOT NULL,
    passed_over INTEGER NOT NULL,
    position INTEGER,
    pick TEXT,
    PRIMARY KEY (dinner, number)
);
INSERT INTO "candidates" VALUES(5362353682751664,0,'yelp:VTeahwtBoVJVgv2slIf2K8','ranking',NULL,0,0,0,'{"place":{"id":"yelp:VTeahwtBoVJVgv2slIf2K8","name":"Crooked Magpie Bistro","categories":["French","Restaurants"],"supports":{"vegetarian":"yes"},"lat":44.185135,"lon":-89.89174,"address":"347 Colander Street, Little Forking","price":2,"stars":4.5,"review_count":76},"least":1.103792428970337,"average":1.4992886185646057,"km":0.8962733745574951,"open":null,"closes":null,"hours":"","order":[{"name":"steak frites","basis":"reviews","vegetarian":false,"course":"main","ask":false,"remark":"","price":null,"currency":""},{"name":"duck confit","basis":"reviews","vegetarian":false,"course":"main","ask":false,"remark":"","price":null,"currency":""},{"name":"coq au vin","basis":"reviews","vegetarian":false,"course":"main","ask":false,"remark":"","price":null,"currency":""}],"reasons":["highly rated","praised for its service"],"doubtful":false,"shows_figures":false,"suits_everyone":false,"unfed":[],"beyond_request":false,"ruled_out":false,"reviewed":true,"mains":null,"cost_a_head":null}');
INSERT INTO "candidates" VALUES(5362353682751664,1,'yelp:vHf3cDffiMl-q1Z08Uc9xg','ranking',NULL,0,0,1,'{"place":{"id":"yelp:vHf3cDffiMl-q1Z08Uc9xg","name":"Basil After Dark","categories":["Thai","Restaurants"],"supports":{"gluten-free":"yes","step-free":"yes","vegetarian":"yes"},"lat":44.195206,"lon":-89.895615,"address":"213 Teaspoon Row, Little Forking","hours":"Tu-Su 12:00-22:30","price":3,"stars":4.0,"review_count":36},"least":-0.6652143001556396,"average":0.36602091789245605,"km":1.527312159538269,"open":true,"closes":"2026-01-07T22:30:00","hours":"12:00-22:30","order":[{"name":"pad thai","basis":"reviews","vegetarian":false,"course":"main","ask":false,"remark":"","price":null,"currency":""},{"name":"pad see ew","basis":"reviews","vegetarian":false,"course":"main","ask":false,"remark":"","price":null,"currency":""},{"name":"drunken noodles","basis":"reviews","vegetarian":false,"course":"main","ask":false,"remark":"","price":null,"currency":""}],"reasons":["praised for its atmosphere"],"doubtful":false,"shows_figures":false,"suits_everyone":false,"unfed":[],"beyond_request":false,"ruled_out":false,"reviewed":true,"mains":null,"cost_a_head":null}');
INSERT INTO "candidates" VALUES(5362353682751664,2,'yelp:lcA-rKmdDCnaPaHojIIvZX','ranking',NULL,0,0,2,'{"place":{"id":"yelp:lcA-rKmdDCnaPaHojIIvZX","name":"Midnight Umbrella Cantina","categories":["Mexican","Restaurants"],"supports":{"gluten-free":"yes","step-free":"yes","vegetarian":"yes"},"lat":44.217416,"lon":-89.910032,"address":"344 Pantry Hill, Little Forking","hours":"Mo-Th 11:00-22:00; Fr 11:00-24:00; Sa 00:00-01:00,11:00-24:00; Su 00:00-01:00,11:00-22:00","price":4,"stars":4.0,"review_count":67},"least":0.7270940542221069,"average":1.001249074935913,"km":3.950286626815796,"open":true,"closes":"2026-01-07T22:00:00","hours":"11:00-22:00","order":[{"name":"carne asada","basis":"reviews","vegetarian":false,"course":"main","ask":false,"remark":"","price":null,"currency":""},{"name":"al pastor","basis":"reviews","vegetarian":false,"course":"main","ask":false,"remark":"","price":null,"currency":""},{"name":"guacamole","basis":"reviews","vegetarian":true,"course":"starter","ask":false,"remark":"vegetarian","price":null,"currency":""}],"reasons":["praised for its service"],"doubtful":false,"shows_figures":false,"suits_everyone":false,"unfed":[],"beyond_request":false,"ruled_out":false,"reviewed":true,"mains":null,"cost_a_head":null}');
INSERT INTO "candidates" VALUES(5163329126010031,0,'yelp:33dch5cZ_EWPt4mE1py1TX','ranking',NULL,0,0,0,'{"place":{"id":"yelp:33dch5cZ_EWPt4mE1py1TX","name":"Rainy Bicycle Cantina","categories":["Mexican","Restaurants"],"supports":{"step-free":"yes","vegetarian":"yes"},"lat":44.236,"lon":-89.915822,"address":"259 Whisk Avenue, Little Forking","hours":"Mo-Su 11:30-23:00","price":1,"stars":4.0,"review_count":68},"least":0.71663698554039,"average":1.1095633308092754,"km":6.065070152282715,"open":true,"closes":"2026-01-08T23:00:00","hours":"11:30-23:00","order":[{"name":"carne asada","basis":"reviews","vegetarian":false,"course":"main","ask":false,"remark":"","price":null,"currency":""},{"name":"chile relleno","basis":"reviews","vegetarian":true,"course":"main","ask":false,"remark":"vegetarian","price":null,"currency":""},{"name":"guacamole","basis":"reviews","vegetarian":true,"course":"starter","ask":false,"remark":"vegetarian","price":null,"currency":""}],"reasons":["highly rated","praised for its service"],"doubtful":false,"shows_figures":true,"suits_everyone":false,"unfed":[],"beyond_request":false,"ruled_out":false,"reviewed":true,"mains":null,"cost_a_head":null}');
INSERT INTO "candidates" VALUES(5163329126010031,1,'yelp:vHf3cDffiMl-q1Z08Uc9xg','ranking',NULL,0,0,1,'{"place":{"id":"yelp:vHf3cDffiMl-q1Z08Uc9xg","name":"Basil After Dark","categories":["Thai","Restaurants"],"supports":{"gluten-free":"yes","step-free":"yes","vegetarian":"yes"},"lat":44.195206,"lon":-89.895615,"address":"213 Teaspoon Row, Little Forking","hours":"Tu-Su 12:00-22:30","price":3,"stars":4.0,"review_count":36},"least":-0.6652142703533173,"average":0.4533516764640808,"km":1.527312159538269,"open":true,"closes":"2026-01-08T22:30:00","hours":"12:00-22:30","order":[{"name":"pad thai","basis":"reviews","vegetarian":false,"course":"main","ask":false,"remark":"","price":null,"currency":""},{"name":"pad see ew","basis":"reviews","vegetarian":false,"course":"main","ask":false,"remark":"","price":null,"currency":""},{"name":"drunken noodles","basis":"reviews","vegetarian":false,"course":"main","ask":false,"remark":"","price":null,"currency":""}],"reasons":["praised for its atmosphere"],"doubtful":false,"shows_figures":true,"suits_everyone":false,"unfed":[],"beyond_request":false,"ruled_out":false,"reviewed":true,"mains":null,"cost_a_head":null}');
INSERT INTO "candidates" VALUES(5163329126010031,2,'yelp:AdGwaPV_q0JMa-78AvlbRH','ranking',NULL,0,0,2,'{"place":{"id":"yelp:AdGwaPV_q0JMa-78AvlbRH","name":"The Hickory Telegraph","categories":["Barbeque","Restaurants"],"supports":{"step-free":"yes","vegetarian":"yes"},"lat":44.197721,"lon":-89.90379,"address":"221 Pantry Hill, Little Forking","price":2,"stars":4.0,"review_count":42},"least":0.2633591592311859,"average":0.8034401933352152,"km":1.7158215045928955,"open":null,"closes":null,"hours":"","order":[{"name":"brisket","basis":"reviews","vegetarian":false,"course":"main","ask":false,"remark":"","price":null,"currency":""},{"name":"pulled pork","basis":"reviews","vegetarian":false,"course":"main","ask":false,"remark":"","price":null,"currency":""},{"name":"baby back ribs","basis":"reviews","vegetarian":false,"course":"main","ask":false,"remark":"","price":null,"currency":""}],"reasons":["highly rated","praised for its value"],"doubtful":false,"shows_figures":true,"suits_everyone":false,"unfed":[],"beyond_request":false,"ruled_out":false,"reviewed":true,"mains":null,"cost_a_head":null}');
CREATE TABLE channel_defaults (
    server INTEGER NOT NULL REFERENCES servers (id) ON DELETE CASCADE,
    channel INTEGER NOT NULL,
    details TEXT NOT NULL,
    PRIMARY KEY (server, channel)
);
INSERT INTO "channel_defaults" VALUES(1456074443980800015,1456074443980800018,'{"near":"the office","origin":[44.182326,-89.902278],"within_km":20.0}');
CREATE TABLE corrections (
    server INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    place TEXT NOT NULL,
    changes TEXT NOT NULL,
    PRIMARY KEY (server, place)
);
INSERT INTO "corrections" VALUES(1456074443980800015,'own:6024005aa3','{"kind":"restaurant","name":"Chi''s Kitchen","categories":["Restaurants","Thai"],"hours":"Mo-Su 11:00-22:00","unlisted":true,"kind_on":"2026-01-07","name_on":"2026-01-07","categories_on":"2026-01-07","hours_on":"2026-01-07"}');
CREATE TABLE "dinners" (
    serial INTEGER PRIMARY KEY,
    id INTEGER NOT NULL UNIQUE,
    server INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    channel INTEGER NOT NULL,
    host INTEGER,
    stage TEXT NOT NULL,
    request TEXT NOT NULL,
    guests INTEGER NOT NULL,
    is_open INTEGER NOT NULL,
    meal_at REAL NOT NULL,
    utc_offset INTEGER NOT NULL,
    deadline REAL NOT NULL,
    due_at REAL,
    winner_number INTEGER,
    went_to TEXT,
    went_to_name TEXT,
    weekly INTEGER,
    message INTEGER,
    announcement INTEGER,
    event INTEGER,
    card TEXT NOT NULL,
    remark TEXT NOT NULL,
    party_changed INTEGER NOT NULL,
    votes_fell INTEGER NOT NULL
, alternatives TEXT NOT NULL DEFAULT '[]', left_out TEXT NOT NULL DEFAULT '[]', revision INTEGER NOT NULL DEFAULT 0, booked_for INTEGER NOT NULL DEFAULT 0, tally TEXT NOT NULL DEFAULT '[]', remind_at REAL);
INSERT INTO "dinners" VALUES(1,5362353682751664,1456074443980800015,1456074443980800018,1456074443980800024,'announced','{"at":"2026-01-07T19:00:00","origin":[44.182326,-89.902278],"within_km":20.0,"near":"the office","typed":[{"text":"@x"}]}',0,0,1767834000.0,-21600,1767830400.0,1767841200.0,0,'yelp:VTeahwtBoVJVgv2slIf2K8','Crooked Magpie Bistro',NULL,1456074443980800066,1456074443980800069,1456074443980800071,'{"source":"demo","miles":true,"newcomers":1}','',0,0,'[]','[]',0,0,'[]',1767830400.0);
INSERT INTO "dinners" VALUES(2,5163329126010031,1456074443980800015,1456074443980800018,1456074443980800024,'voting','{"at":"2026-01-08T19:00:00","origin":[44.182326,-89.902278],"within_km":20.0,"near":"the office","typed":[{"when":"tomorrow 7pm","text":"@x @x"}]}',0,0,1767920400.0,-21600,1767888000.0,1767888000.0,NULL,NULL,NULL,NULL,1456074443980800074,NULL,NULL,'{"source":"demo","miles":true,"newcomers":2}','',0,0,'[]','[]',0,0,'[]',1767886200.0);
CREATE TABLE hyperplanes (
    server INTEGER NOT NULL,
    member INTEGER NOT NULL,
    fitted_to TEXT NOT NULL,
    weights BLOB NOT NULL,
    PRIMARY KEY (server, member),
    FOREIGN KEY (server, member) REFERENCES profiles ON DELETE CASCADE
);
INSERT INTO "hyperplanes" VALUES(1456074443980800015,1456074443980800024,'1f76f61833d910dd7f4d5368485c6687',X'499538C0F8BE883F00000000292035407C72703F4658B63A465836BA4658B63A498042B95C20733A5C20F3B95C20F3394658B63A4980C2383DF0F23C7671D5BB455867BC24BE2A3BE5B0883C87B0EC3A7FFABC3B19C15E3B5AD1F6BC0B6B163C2922083B6100AF3BF1BF17BCBCB9F13A481A7BBCEB4C9B3A3139263C1B4C453C4A1EFC3B4FB7A5BC52B7A53C4F0111BC9DB141BDB67D02BC510111BC9EB141BD4D165DBD550111BC56519F3C6447D2BBD25FF8BB9BCE3C3DCF8FBFBB15E315BD8876993C6447D2BBABCA3DBDDF5FF8BBF8F7C9BC20A2A03B13E315BD96CA1A3E358D14BD358D14BD46B4293DE1690E3D15EE473E8EA8E13D572EAEBEF7049D3FBCCA15404FBC42BFB04E2E401C6EA93F768968BFBD2A1BBF2D6DCE3E6E4FEF3CF0C193BF4FBCF73DB15448BEE14F213EAF8947BFBFFF923E');
INSERT INTO "hyperplanes" VALUES(1456074443980800015,1456074443980800025,'9ca1eff4e92a0f929986716d59c21a2b',X'535149C03D23893F00000000F8A435406E93623FFADDB63AFADD36BAFADDB63AE70E43B9A2D2733AA2D2F3B9A2D2F339FADDB63AE70EC338F2FD453CB086B3BCD9F97F3BB70B593BFB0B0EBC70410DBD6616C13AD57820BB3B16CC3CCB1E8B3B6FDC243BA07D323BD191C7BB63265F3A7A24963BACB4933C1A6E063C820AF33B547917BBDBA1B8BCDBA1B83CAF9E9ABC43398ABBA76DFD3DA79E9ABC43398ABB1E0E92BCA79E9ABC171968BC4C832F3C9F5389BC9F802C3CA2D0033ACD9004BC85AB1CBD38832F3C95B11F3E9F5389BC814885BDF7A5B8BCCB9004BC3ED81DBDCD5D2BBDCE5D2BBD08EA79BCF8CD403B8A72BF3DFE2784BD64A202BDADD3D13F404E19C0B3D229BF66D9A5BF7DB7AC3E5DBA813E5C921740D2F5A03E9702BEBFBCE4A93EE304B53EFA6FC33F3941FFBE2859EC3EC757B03D');
INSERT INTO "hyperplanes" VALUES(1456074443980800015,1456074443980800026,'6e77c0f8126b5d60a48c25050bdbb07f',X'9AB72EC08A608B3F00000000549C3840EF4A643F72DAB93A72DA39BA72DAB93A573E46B9EDCD773AEDCDF7B9EDCDF73972DAB93A573EC6382AC2BEBCF332423C075D2FBC22AC983BE18CA6B959053A3B5489673C37C7003CD69D833C64524C3CE5D48BBCD424A03CD8EB113BAE359ABB1214A5BAA895E43B3300B7BB5DBC633CED97713CE68E0C3CE68E0CBCE7107F3CC68B423C080D90BCEA107F3CC68B423C0B51493CE6107F3C80FE24BC791B203DBE8983BC709E923C3F5900BDDA6FD93DC05A963D7A1B203D3100A1BDBA8983BC38E525BDE35755BCDA6FD93DA0F30BBD86D489BC86D489BC3B7B94BC8CD899BC4401A23D505264BC40033EBD00EC6E3FB942013F2C251140B2977B3F5B71A2BF67452DC092C24DBF5BB891BF0401B03FD53601BF8771713FEF6B6B3FF6AE9A3F7072B9BD6109383E');
CREATE TABLE menus (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    server INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    place TEXT NOT NULL,
    summary TEXT NOT NULL,
    items BLOB NOT NULL,
    UNIQUE (server, place)
);
INSERT INTO "menus" VALUES(1,1456074443980800015,'yelp:VTeahwtBoVJVgv2slIf2K8','{"source":{"provider":"member","read":"2026-01-07","url":""},"currency":"","mains":[[16384,14]],"understood":{"16384":1},"words":" chana masala \n","foods":[16384],"courses":["main"],"marked":{}}',X'789C558EC10A833010447FA5CC39824AB0C56B3F433C6CE3424393281B2314F1DFBBD243E96D776677DEECC87311C7E8772C326F7E62418FC8F1A18381304DBAB775DB557553D557D58A04957018705AC573463F0C3B12458DC1FD49892E913205D2E3CC6EF5733A1F0C26CE4EFCF21316F127BBB106AE887072EFAFE1B455562795100C22C9EBA48CCA74FFF9917C82693A6B6FA6B3E3787C00151D4173');
CREATE TABLE opt_outs (
    server INTEGER NOT NULL,
    member INTEGER NOT NULL,
    at REAL NOT NULL,
    PRIMARY KEY (member, server)
);
INSERT INTO "opt_outs" VALUES(1456074443980800015,1456074443980800027,1767801600.0);
INSERT INTO "opt_outs" VALUES(0,1456074443980800028,1767801600.0);
CREATE TABLE outbox (
    id INTEGER NOT NULL UNIQUE,
    dinner INTEGER NOT NULL REFERENCES dinners (id) ON DELETE CASCADE,
    kind TEXT NOT NULL,
    member INTEGER,
    claimed_at REAL,
    due_at REAL
);
INSERT INTO "outbox" VALUES(8030034314907579,5362353682751664,'invitation',NULL,1767801600.0,NULL);
INSERT INTO "outbox" VALUES(3440392015126609,5362353682751664,'redraw',NULL,NULL,NULL);
INSERT INTO "outbox" VALUES(1879042934118094,5362353682751664,'decision',NULL,1767801600.0,NULL);
INSERT INTO "outbox" VALUES(1587009893798442,5362353682751664,'event',NULL,1767801600.0,NULL);
INSERT INTO "outbox" VALUES(3258365385986910,5163329126010031,'invitation',NULL,1767801600.0,NULL);
CREATE TABLE participants (
    dinner INTEGER NOT NULL REFERENCES dinners (id) ON DELETE CASCADE,
    member INTEGER NOT NULL,
    details TEXT NOT NULL,
    PRIMARY KEY (dinner, member)
);
INSERT INTO "participants" VALUES(5362353682751664,1456074443980800024,'{"member":1456074443980800024,"name":"Ana","happiness":{"yelp:VTeahwtBoVJVgv2slIf2K8":1.8947848081588745,"yelp:vHf3cDffiMl-q1Z08Uc9xg":1.3972561359405518,"yelp:lcA-rKmdDCnaPaHojIIvZX":0.7270940542221069},"owed":-0.3954961895942688}');
INSERT INTO "participants" VALUES(5362353682751664,1456074443980800025,'{"member":1456074443980800025,"name":"Ben","happiness":{"yelp:VTeahwtBoVJVgv2slIf2K8":1.103792428970337,"yelp:vHf3cDffiMl-q1Z08Uc9xg":-0.6652143001556396,"yelp:lcA-rKmdDCnaPaHojIIvZX":1.2754040956497192},"owed":0.3954961895942688}');
INSERT INTO "participants" VALUES(5163329126010031,1456074443980800024,'{"member":1456074443980800024,"name":"Ana","happiness":{"yelp:33dch5cZ_EWPt4mE1py1TX":0.71663698554039,"yelp:vHf3cDffiMl-q1Z08Uc9xg":1.3972561061382294,"yelp:AdGwaPV_q0JMa-78AvlbRH":0.2633591592311859}}');
INSERT INTO "participants" VALUES(5163329126010031,1456074443980800025,'{"member":1456074443980800025,"name":"Ben","happiness":{"yelp:33dch5cZ_EWPt4mE1py1TX":1.8556235134601593,"yelp:vHf3cDffiMl-q1Z08Uc9xg":-0.6652142703533173,"yelp:AdGwaPV_q0JMa-78AvlbRH":1.5938442051410675}}');
INSERT INTO "participants" VALUES(5163329126010031,1456074443980800026,'{"member":1456074443980800026,"name":"Chi","happiness":{"yelp:33dch5cZ_EWPt4mE1py1TX":0.7564294934272766,"yelp:vHf3cDffiMl-q1Z08Uc9xg":0.6280131936073303,"yelp:AdGwaPV_q0JMa-78AvlbRH":0.5531172156333923}}');
CREATE TABLE profiles (
    server INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    member INTEGER NOT NULL,
    details TEXT NOT NULL,
    PRIMARY KEY (server, member)
);
INSERT INTO "profiles" VALUES(1456074443980800015,1456074443980800024,'{"yelp_id":"AnaOfLittleForking0001","linked_by_admin":true,"cuisines_elsewhere":{"American (Traditional)":-0.066,"Barbeque":-0.032,"Breakfast & Brunch":-0.012,"Burgers":-0.066,"Chinese":-0.02,"Coffee & Tea":-0.012,"French":0.038,"Greek":-0.015,"Halal":-0.025,"Indian":0.043,"Italian":0.012,"Japanese":-0.04,"Korean":0.024,"Mediterranean":-0.015,"Mexican":-0.026,"Middle Eastern":-0.025,"Pizza":-0.038,"Seafood":0.016,"Sushi Bars":-0.04,"Thai":0.141,"Vegan":-0.039,"Vegetarian":-0.039,"Vietnamese":0.038}}');
INSERT INTO "profiles" VALUES(1456074443980800015,1456074443980800025,'{"yelp_id":"BenOfLittleForking0002","linked_by_admin":true,"cuisines_elsewhere":{"American (Traditional)":0.033,"Barbeque":0.101,"Breakfast & Brunch":-0.012,"Burgers":0.033,"Coffee & Tea":-0.012,"Halal":-0.02,"Indian":-0.038,"Korean":-0.037,"Mexican":0.158,"Middle Eastern":-0.02,"Pizza":-0.051,"Seafood":-0.02,"Thai":-0.04,"Vegan":-0.037,"Vegetarian":-0.037,"Vietnamese":-0.035},"preferences":{"likes":["Thai"],"avoids":2,"needs":["vegetarian"]},"questions":[{"first":"yelp:ekrlNoBhGx4ifVOUPgz-KP","second":"yelp:E-8GvhLGu34W4UvG8q86I1","winner":null}],"shares_needs":false}');
INSERT INTO "profiles" VALUES(1456074443980800015,1456074443980800026,'{"yelp_id":"-ChiOfLittleForking003","linked_by_admin":true,"cuisines_elsewhere":{"American (Traditional)":0.008,"Barbeque":-0.036,"Breakfast & Brunch":0.018,"Burgers":0.008,"Chinese":0.041,"Coffee & Tea":0.018,"French":0.015,"Greek":0.029,"Halal":-0.037,"Indian":-0.039,"Italian":-0.025,"Japanese":0.114,"Korean":0.071,"Mediterranean":0.029,"Mexican":-0.051,"Middle Eastern":-0.037,"Pizza":-0.037,"Seafood":-0.005,"Sushi Bars":0.114,"Thai":-0.027,"Vegan":-0.017,"Vegetarian":-0.017,"Vietnamese":-0.022},"vetoes":["own:6024005aa3"]}');
INSERT INTO "profiles" VALUES(1456074443980800015,1456074443980800027,'{}');
CREATE TABLE published_stars (
    server INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    place TEXT NOT NULL,
    stars REAL NOT NULL,
    PRIMARY KEY (server, place)
);
INSERT INTO "published_stars" VALUES(1456074443980800015,'yelp:Fch8qeTjobou3lEEm0thqP',4.5);
CREATE TABLE ratings (
    server INTEGER NOT NULL,
    member INTEGER NOT NULL,
    place TEXT NOT NULL,
    stars REAL NOT NULL CHECK (stars BETWEEN 1 AND 5),
    day INTEGER NOT NULL,
    note TEXT NOT NULL, note_stars REAL, counted INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (server, member, place),
    FOREIGN KEY (server, member) REFERENCES profiles ON DELETE CASCADE
);
INSERT INTO "ratings" VALUES(1456074443980800015,1456074443980800024,'yelp:Fch8qeTjobou3lEEm0thqP',5.0,20460,'Lovely naan, and crème brûlée',NULL,1);
INSERT INTO "ratings" VALUES(1456074443980800015,1456074443980800025,'yelp:Fch8qeTjobou3lEEm0thqP',4.0,20460,'',NULL,1);
INSERT INTO "ratings" VALUES(1456074443980800015,1456074443980800026,'yelp:Fch8qeTjobou3lEEm0thqP',4.0,20460,'',NULL,1);
CREATE TABLE saves (
    server INTEGER NOT NULL,
    member INTEGER NOT NULL,
    member_name TEXT NOT NULL,
    place TEXT NOT NULL,
    kind TEXT NOT NULL CHECK (kind IN ('favourite', 'want to try')),
    day INTEGER NOT NULL,
    why TEXT NOT NULL,
    PRIMARY KEY (server, member, place),
    FOREIGN KEY (server, member) REFERENCES profiles ON DELETE CASCADE
);
INSERT INTO "saves" VALUES(1456074443980800015,1456074443980800026,'Chi','yelp:Fch8qeTjobou3lEEm0thqP','want to try',20460,'The naan');
CREATE TABLE servers (
    id INTEGER PRIMARY KEY,
    details TEXT NOT NULL DEFAULT '{}',
    left_at REAL
, notes_version INTEGER NOT NULL DEFAULT 0, opinions_version INTEGER NOT NULL DEFAULT 0);
INSERT INTO "servers" VALUES(1456074443980800015,'{"area":"demo","centre":[44.182326,-89.902278],"miles":true}',NULL,377283542461075432,7963652033669722366);
CREATE TABLE shared_areas (
    area TEXT NOT NULL,
    server INTEGER NOT NULL,
    PRIMARY KEY (area, server)
);
INSERT INTO "shared_areas" VALUES('demo',1456074443980800015);
CREATE TABLE spots (
    server INTEGER NOT NULL REFERENCES servers (id) ON DELETE CASCADE,
    key TEXT NOT NULL,
    name TEXT NOT NULL,
    lat REAL NOT NULL,
    lon REAL NOT NULL,
    PRIMARY KEY (server, key)
);
INSERT INTO "spots" VALUES(1456074443980800015,'office','the office',44.182326,-89.902278);
CREATE TABLE training_runs (
    area TEXT PRIMARY KEY,
    details TEXT NOT NULL
);
INSERT INTO "training_runs" VALUES('demo','{"finished":"2026-01-07T16:00:00Z","succeeded":true,"outcome":"The model of demo is up to date."}');
CREATE TABLE votes (
    dinner INTEGER NOT NULL,
    member INTEGER NOT NULL,
    place TEXT NOT NULL,
    shown TEXT NOT NULL,
    PRIMARY KEY (dinner, member),
    FOREIGN KEY (dinner, member) REFERENCES participants ON DELETE CASCADE
);
INSERT INTO "votes" VALUES(5163329126010031,1456074443980800024,'yelp:vHf3cDffiMl-q1Z08Uc9xg','["yelp:33dch5cZ_EWPt4mE1py1TX","yelp:vHf3cDffiMl-q1Z08Uc9xg","yelp:AdGwaPV_q0JMa-78AvlbRH"]');
CREATE TABLE weeklies (
    id INTEGER PRIMARY KEY,
    server INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    due_at REAL NOT NULL,
    details TEXT NOT NULL
);
INSERT INTO "weeklies" VALUES(3696708880707792,1456074443980800015,1767801600.0,'{"id":3696708880707792,"server":1456074443980800015,"channel":1456074443980800018,"host":1456074443980800024,"party":{"seats":[{"member":1456074443980800024,"name":"Ana"},{"member":1456074443980800025,"name":"Ben"}]},"wishes":{"at":"2026-01-11T19:00:00","origin":[44.182326,-89.902278],"within_km":20.0,"near":"the office","typed":[{"when":"sun 7","text":"@x"}]},"due_at":"2026-01-07T16:00:00Z","weekdays":[6],"every_weeks":1,"skipped":[],"votes_that_morning":true}');
CREATE INDEX outbox_by_dinner ON outbox (dinner);
CREATE INDEX outbox_due ON outbox (due_at) WHERE due_at IS NOT NULL;
CREATE INDEX admin_jobs_due ON admin_jobs (due_at) WHERE due_at IS NOT NULL;
CREATE TRIGGER note_added AFTER INSERT ON ratings WHEN new.note != '' BEGIN
    UPDATE servers SET notes_version = random() WHERE id = new.server;
END;
CREATE TRIGGER note_changed AFTER UPDATE ON ratings WHEN old.note != '' OR new.note != '' BEGIN
    UPDATE servers SET notes_version = random() WHERE id = new.server;
END;
CREATE TRIGGER note_removed AFTER DELETE ON ratings WHEN old.note != '' BEGIN
    UPDATE servers SET notes_version = random() WHERE id = old.server;
END;
CREATE INDEX ratings_by_place ON ratings (server, place, stars);
CREATE INDEX candidates_by_member ON candidates (added_by) WHERE added_by IS NOT NULL;
CREATE INDEX participants_by_member ON participants (member);
CREATE INDEX dinners_by_server ON dinners (server);
CREATE INDEX dinners_by_host ON dinners (host);
CREATE INDEX dinners_outings ON dinners (server, meal_at) WHERE went_to IS NOT NULL;
CREATE INDEX dinners_due ON dinners (due_at) WHERE due_at IS NOT NULL;
CREATE INDEX answers_by_dinner ON answers (dinner);
CREATE TRIGGER too_few_raters AFTER DELETE ON ratings BEGIN
    DELETE FROM published_stars WHERE server = old.server AND place = old.place
        AND (SELECT count(*) FROM ratings WHERE server = old.server AND place = old.place) < 3;
END;
CREATE TRIGGER rating_added AFTER INSERT ON ratings BEGIN
    UPDATE servers SET opinions_version = random() WHERE id = new.server;
END;
CREATE TRIGGER rating_changed AFTER UPDATE ON ratings BEGIN
    UPDATE servers SET opinions_version = random() WHERE id = new.server;
END;
CREATE TRIGGER rating_removed AFTER DELETE ON ratings BEGIN
    UPDATE servers SET opinions_version = random() WHERE id = old.server;
END;
CREATE TRIGGER save_added AFTER INSERT ON saves BEGIN
    UPDATE servers SET opinions_version = random() WHERE id = new.server;
END;
CREATE TRIGGER save_changed AFTER UPDATE ON saves BEGIN
    UPDATE servers SET opinions_version = random() WHERE id = new.server;
END;
CREATE TRIGGER save_removed AFTER DELETE ON saves BEGIN
    UPDATE servers SET opinions_version = random() WHERE id = old.server;
END;
CREATE INDEX dinners_left_out ON dinners (left_out) WHERE left_out != '[]';
CREATE INDEX dinners_to_remind ON dinners (remind_at) WHERE remind_at IS NOT NULL;
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('admin_jobs',1);
INSERT INTO "sqlite_sequence" VALUES('menus',1);
COMMIT;
PRAGMA user_version = 14;
