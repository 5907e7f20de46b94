BEGIN TRANSACTION;
CREATE TABLE corrections (
    server INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    place TEXT NOT NULL,
    changes TEXT NOT NULL,
    PRIMARY KEY (server, place)
);
INSERT INTO "corrections" VALUES(1456074443980800012,'own:5ff0115abb','{"name":"Chi''s Kitchen","categories":["Restaurants","Thai"],"hours":"Mo-Su 11:00-22:00"}');
CREATE TABLE dinners (
    serial INTEGER PRIMARY KEY,
    id INTEGER NOT NULL UNIQUE,
    server INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    host INTEGER,
    meal_at REAL NOT NULL,
    due_at REAL,
    went_to TEXT,
    details TEXT NOT NULL
);
INSERT INTO "dinners" VALUES(1,8684619866560914,1456074443980800012,1456074443980800020,1767834000.0,1767841200.0,'yelp:5Uw4lK9nmL0oCchin04hbU','{"id":8684619866560914,"server":1456074443980800012,"channel":1456074443980800015,"host":null,"party":{},"wishes":{"at":"2026-01-07T19:00:00","origin":[44.182326,-89.902278]},"meal_at":"2026-01-07T19:00:00-06:00","deadline":"2026-01-08T00:00:00Z","stage":"announced","due_at":"2026-01-07T21:00:00-06:00","message":1456074443980800053,"miles":true,"source":"demo","picks":[{"place":{"id":"yelp:5Uw4lK9nmL0oCchin04hbU","name":"Blue Shutter Taverna","categories":["Greek","Mediterranean","Restaurants"],"supports":{"step-free":"yes","vegetarian":"yes"},"lat":44.184868,"lon":-89.886366,"address":"179 Teaspoon Row, Little Forking","hours":"Mo-Su 11:30-23:00","price":1,"stars":4.0,"review_count":64},"least":1.1212013959884644,"average":1.1478707790374756,"candour":"order only","km":1.2995094060897827,"open":true,"closes":"2026-01-07T23:00:00","hours":"11:30-23:00","order":[{"name":"moussaka","basis":"reviews","vegetarian":false},{"name":"gyro","basis":"reviews","vegetarian":false},{"name":"spanakopita","basis":"reviews","vegetarian":true}],"reasons":["highly rated","praised for its food"],"doubtful":false},{"place":{"id":"yelp:dhir_rkB9M9IIvnQ2pwC9e","name":"Nine Paper Cranes","categories":["Sushi Bars","Japanese","Restaurants"],"supports":{"step-free":"yes","vegetarian":"yes"},"lat":44.195724,"lon":-89.91878,"address":"234 Colander Street, Little Forking","hours":"Tu-Su 12:00-22:30","price":3,"stars":4.5,"review_count":171},"least":0.8197450637817383,"average":1.3509724140167236,"candour":"order only","km":1.987572431564331,"open":true,"closes":"2026-01-07T22:30:00","hours":"12:00-22:30","order":[{"name":"spicy tuna roll","basis":"reviews","vegetarian":false},{"name":"salmon nigiri","basis":"reviews","vegetarian":false},{"name":"seaweed salad","basis":"reviews","vegetarian":true}],"reasons":["highly rated","praised for its food"],"doubtful":false},{"place":{"id":"yelp:VTeahwtBoVJVgv2slIf2K8","name":"Crooked Magpie Bistro","categories":["French","Restaurants"],"supports":{"vegetarian":"yes"},"lat":44.185135,"lon":-89.89174,"address":"347 Colander Street, Little Forking","price":2,"stars":4.5,"review_count":76},"least":0.7153246998786926,"average":1.1078282594680786,"candour":"order only","km":0.8962733745574951,"open":null,"closes":null,"hours":"","order":[{"name":"steak frites","basis":"reviews","vegetarian":false},{"name":"ratatouille","basis":"reviews","vegetarian":true},{"name":"creme brulee","basis":"reviews","vegetarian":true}],"reasons":["highly rated","praised for its service"],"doubtful":false}],"offered":["yelp:5Uw4lK9nmL0oCchin04hbU","yelp:dhir_rkB9M9IIvnQ2pwC9e","yelp:VTeahwtBoVJVgv2slIf2K8"],"winner":{"place":{"id":"yelp:5Uw4lK9nmL0oCchin04hbU","name":"Blue Shutter Taverna","categories":["Greek","Mediterranean","Restaurants"],"supports":{"step-free":"yes","vegetarian":"yes"},"lat":44.184868,"lon":-89.886366,"address":"179 Teaspoon Row, Little Forking","hours":"Mo-Su 11:30-23:00","price":1,"stars":4.0,"review_count":64},"least":1.1212013959884644,"average":1.1478707790374756,"candour":"order only","km":1.2995094060897827,"open":true,"closes":"2026-01-07T23:00:00","hours":"11:30-23:00","order":[{"name":"moussaka","basis":"reviews","vegetarian":false},{"name":"gyro","basis":"reviews","vegetarian":false},{"name":"spanakopita","basis":"reviews","vegetarian":true}],"reasons":["highly rated","praised for its food"],"doubtful":false},"went_to":["yelp:5Uw4lK9nmL0oCchin04hbU","Blue Shutter Taverna"]}');
INSERT INTO "dinners" VALUES(2,708093072778811,1456074443980800012,1456074443980800020,1767920400.0,1767888000.0,NULL,'{"id":708093072778811,"server":1456074443980800012,"channel":1456074443980800015,"host":null,"party":{},"wishes":{"at":"2026-01-08T19:00:00","origin":[44.182326,-89.902278]},"meal_at":"2026-01-08T19:00:00-06:00","deadline":"2026-01-08T16:00:00Z","stage":"voting","due_at":"2026-01-08T16:00:00Z","message":1456074443980800061,"miles":true,"source":"demo","picks":[{"place":{"id":"yelp:dhir_rkB9M9IIvnQ2pwC9e","name":"Nine Paper Cranes","categories":["Sushi Bars","Japanese","Restaurants"],"supports":{"step-free":"yes","vegetarian":"yes"},"lat":44.195724,"lon":-89.91878,"address":"234 Colander Street, Little Forking","hours":"Tu-Su 12:00-22:30","price":3,"stars":4.5,"review_count":171},"least":0.8064103126525879,"average":1.5738762617111206,"candour":"full","km":1.987572431564331,"open":true,"closes":"2026-01-08T22:30:00","hours":"12:00-22:30","order":[{"name":"spicy tuna roll","basis":"reviews","vegetarian":false},{"name":"salmon nigiri","basis":"reviews","vegetarian":false},{"name":"seaweed salad","basis":"reviews","vegetarian":true}],"reasons":["highly rated","praised for its food"],"doubtful":false},{"place":{"id":"yelp:ePMdEBLBptRXfLDsg-TPAh","name":"Midnight Walrus Dumpling House","categories":["Chinese","Restaurants"],"supports":{"step-free":"no","vegan":"yes","vegetarian":"yes"},"lat":44.192477,"lon":-89.893116,"address":"236 Whisk Avenue, Little Forking","price":2,"stars":4.5,"review_count":85},"least":0.6686086654663086,"average":1.0254117250442505,"candour":"full","km":1.3442132472991943,"open":null,"closes":null,"hours":"","order":[{"name":"soup dumplings","basis":"reviews","vegetarian":false},{"name":"kung pao chicken","basis":"reviews","vegetarian":false},{"name":"vegetable fried rice","basis":"typical","vegetarian":true}],"reasons":["highly rated","praised for its food"],"doubtful":false},{"place":{"id":"yelp:VTeahwtBoVJVgv2slIf2K8","name":"Crooked Magpie Bistro","categories":["French","Restaurants"],"supports":{"vegetarian":"yes"},"lat":44.185135,"lon":-89.89174,"address":"347 Colander Street, Little Forking","price":2,"stars":4.5,"review_count":76},"least":0.6274532079696655,"average":0.9477031826972961,"candour":"full","km":0.8962733745574951,"open":null,"closes":null,"hours":"","order":[{"name":"steak frites","basis":"reviews","vegetarian":false},{"name":"ratatouille","basis":"reviews","vegetarian":true},{"name":"creme brulee","basis":"reviews","vegetarian":true}],"reasons":["highly rated","praised for its service"],"doubtful":false}],"offered":["yelp:dhir_rkB9M9IIvnQ2pwC9e","yelp:ePMdEBLBptRXfLDsg-TPAh","yelp:VTeahwtBoVJVgv2slIf2K8"]}');
CREATE TABLE hyperplanes (
    server INTEGER NOT NULL,
    member INTEGER NOT NULL,
    fitted_to TEXT NOT NULL,
    weights BLOB NOT NULL,
    PRIMARY KEY (server, member),
    FOREIGN KEY (server, member) REFERENCES profiles ON DELETE CASCADE
);
INSERT INTO "hyperplanes" VALUES(1456074443980800012,1456074443980800020,'03dee99b0fa8eff0e42b264c28b3eded',X'A40C41C05D8F823F0000000034CB314057284A3F1455773A3F66943A1455F73AA9DD45387374003DA6E0F9BBE0F975BCC133173B9BAF833C6479E1384FC2C23B344D593BC6C5FEBC7E89173CA600873B7067BE3B89D648BCD989183B888995BC382375BA65E4253CD66C503C4FE1263C2A94ACBC2E94AC3CB5C3CDBB80B200BC61983BBDF3F9C9BBBBC3CDBB61983BBDA37A62BDBBC3CDBB8DE1973CA6A505BC07E93D3D278BCEBBE3842CBDFF85BF3CA4A505BCAEC64CBD7BB200BC4827DFBC4E83063CE4842CBDAC07213EC54911BDC54911BDD43E173DCED2ED3CEA606E3E30B3F23D4ABAC2BE402CC23F1B9B0B40FF873BBF2A1B28406F33A93F4F07963F07D6F0BEF3BA853E84D122BE5FBAA13FADC438BE4FC4B2BDA2F2A2BE06D9FEBDF16BEB3E');
INSERT INTO "hyperplanes" VALUES(1456074443980800012,1456074443980800021,'2ec45c01c4ca6d7347b1b8c63b54937d',X'EC6950C07E20853F00000000104A354098C90A3FF0317C3A2A51973AF031FC3A8CC149389C50B13B8527A5BCF075253CCA43823B17A343BB8BD331BDA2CDEABA71329FBB3C80E63CFA8B04BB15C4DA3BDC74DBBAD279BCBB4199443AF628EE3B668E633C83D9F83B79CDC53BCDEECCBB6CB292BC7CB2923C6A4E28BC537342BC9800BBBBB25C013E6A4E28BCA000BBBBBD6430BC6A4E28BCAF4319BC219B5F3CC4E4BFBC82CA923A4C9821BC734E1ABD219B5F3C1F7E2D3E557342BC696899BDA441D6BC4C9821BCA77A12BD44012ABD44012ABDD26459BCE354423D2C5A583DFE3669BD527731BDB882F83F0F8A2AC04268AD3D94D9A9BF9A1E663E390439BF414235402F62923D78E2EABF7319BFBE83E2F23F939B323FEF81303E47E45BBE78F4AC3D');
INSERT INTO "hyperplanes" VALUES(1456074443980800012,1456074443980800022,'7c62f2cf5967bad1c56454942c873d48',X'4A4133C0DB47873F00000000E6383840A50B183F3823803ADDC3993A3823003B26054D38A7F4FABC200C8E3CC38F1CBCCA81CB3A6B5F063C09D217BABEBC413CBE5ABF3BDE1C993C77A0143C96047EBCE032843C2C638C3B7625A1BBCF1FFDBA836B89B9F562BFBBBB81483C2367823C67B88D3C6EB88DBC225E7F3C105CF6BBFF5E963C997191BC1D5E7F3CFF5E963C350B973C1D5E7F3CE6C02E382880353D68A4A5BCCF800FBD4D9CE33DDB3C9F3D2880353DE4A0A6BD185CF6BB658E43BDFB778FBC4F9CE33DB7E5FABCB2DC5EBCB2DC5EBC547569BCB3EF6C3C2882B63C2812E93BDBA033BD3857933F8AF8E13DFC374240A1E38C3FC6ECAABF9ECA24409E3803BF2534B4BFBF11F63FA9E6143E1F539C3E0BFE4B3E45FED13F851D3CBF05A75EBC');
CREATE TABLE opt_outs (
    server INTEGER NOT NULL,
    member INTEGER NOT NULL,
    at REAL NOT NULL,
    PRIMARY KEY (member, server)
);
INSERT INTO "opt_outs" VALUES(1456074443980800012,1456074443980800023,1767801600.0);
INSERT INTO "opt_outs" VALUES(0,1456074443980800024,1767801600.0);
CREATE TABLE profiles (
    server INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    member INTEGER NOT NULL,
    details TEXT NOT NULL,
    PRIMARY KEY (server, member)
);
INSERT INTO "profiles" VALUES(1456074443980800012,1456074443980800020,'{"yelp_id":"AnaOfLittleForking0001","linked_by_admin":true,"cuisines_elsewhere":{"American (Traditional)":-0.067,"Barbeque":-0.031,"Breakfast & Brunch":-0.011,"Burgers":-0.067,"Chinese":-0.019,"Coffee & Tea":-0.011,"French":0.038,"Greek":-0.016,"Indian":0.042,"Italian":0.014,"Japanese":-0.04,"Korean":0.024,"Mediterranean":-0.016,"Mexican":-0.026,"Middle Eastern":-0.026,"Pizza":-0.038,"Seafood":0.016,"Sushi Bars":-0.04,"Thai":0.141,"Vegan":-0.039,"Vegetarian":-0.039,"Vietnamese":0.037}}');
INSERT INTO "profiles" VALUES(1456074443980800012,1456074443980800021,'{"yelp_id":"BenOfLittleForking0002","linked_by_admin":true,"cuisines_elsewhere":{"American (Traditional)":0.032,"Barbeque":0.101,"Breakfast & Brunch":-0.011,"Burgers":0.032,"Coffee & Tea":-0.011,"Indian":-0.038,"Korean":-0.036,"Mexican":0.157,"Middle Eastern":-0.02,"Pizza":-0.051,"Seafood":-0.02,"Thai":-0.04,"Vegan":-0.037,"Vegetarian":-0.037,"Vietnamese":-0.036},"preferences":{"likes":["Thai"],"avoids":2,"needs":["vegetarian"]},"questions":[{"first":"yelp:CaGH0F8oBqkYtV5eW4jAvc","second":"yelp:93mwEOZwN4nefkwQVGUYTO","winner":null}]}');
INSERT INTO "profiles" VALUES(1456074443980800012,1456074443980800022,'{"yelp_id":"-ChiOfLittleForking003","linked_by_admin":true,"cuisines_elsewhere":{"American (Traditional)":0.007,"Barbeque":-0.035,"Breakfast & Brunch":0.019,"Burgers":0.007,"Chinese":0.041,"Coffee & Tea":0.019,"French":0.015,"Greek":0.028,"Indian":-0.039,"Italian":-0.024,"Japanese":0.114,"Korean":0.072,"Mediterranean":0.028,"Mexican":-0.052,"Middle Eastern":-0.037,"Pizza":-0.037,"Seafood":-0.006,"Sushi Bars":0.114,"Thai":-0.027,"Vegan":-0.016,"Vegetarian":-0.016,"Vietnamese":-0.023},"vetoes":["own:5ff0115abb"]}');
INSERT INTO "profiles" VALUES(1456074443980800012,1456074443980800023,'{}');
CREATE TABLE ratings (
    server INTEGER NOT NULL,
    member INTEGER NOT NULL,
    place TEXT NOT NULL,
    stars REAL NOT NULL CHECK (stars BETWEEN 1 AND 5),
    day INTEGER NOT NULL,
    note TEXT NOT NULL,
    PRIMARY KEY (server, member, place),
    FOREIGN KEY (server, member) REFERENCES profiles ON DELETE CASCADE
);
INSERT INTO "ratings" VALUES(1456074443980800012,1456074443980800020,'yelp:Fch8qeTjobou3lEEm0thqP',5.0,20460,'Lovely naan, and crème brûlée');
CREATE TABLE seats (
    dinner INTEGER NOT NULL REFERENCES dinners (id) ON DELETE CASCADE,
    member INTEGER NOT NULL,
    details TEXT NOT NULL,
    PRIMARY KEY (dinner, member)
);
INSERT INTO "seats" VALUES(8684619866560914,1456074443980800020,'{"member":1456074443980800020,"name":"Ana","happiness":{"yelp:5Uw4lK9nmL0oCchin04hbU":1.1212013959884644,"yelp:dhir_rkB9M9IIvnQ2pwC9e":0.8197450637817383,"yelp:VTeahwtBoVJVgv2slIf2K8":1.5003317594528198},"owed":0.026669442653656006}');
INSERT INTO "seats" VALUES(8684619866560914,1456074443980800021,'{"member":1456074443980800021,"name":"Ben","happiness":{"yelp:5Uw4lK9nmL0oCchin04hbU":1.1745402812957764,"yelp:dhir_rkB9M9IIvnQ2pwC9e":1.8821998834609985,"yelp:VTeahwtBoVJVgv2slIf2K8":0.7153246998786926},"owed":-0.026669442653656006}');
INSERT INTO "seats" VALUES(708093072778811,1456074443980800020,'{"member":1456074443980800020,"name":"Ana","vote":"yelp:ePMdEBLBptRXfLDsg-TPAh","happiness":{"yelp:dhir_rkB9M9IIvnQ2pwC9e":0.8197450339794159,"yelp:ePMdEBLBptRXfLDsg-TPAh":0.6819433867931366,"yelp:VTeahwtBoVJVgv2slIf2K8":1.5003317296504974}}');
INSERT INTO "seats" VALUES(708093072778811,1456074443980800021,'{"member":1456074443980800021,"name":"Ben","happiness":{"yelp:dhir_rkB9M9IIvnQ2pwC9e":1.882199913263321,"yelp:ePMdEBLBptRXfLDsg-TPAh":1.2931300699710846,"yelp:VTeahwtBoVJVgv2slIf2K8":0.7153246700763702}}');
INSERT INTO "seats" VALUES(708093072778811,1456074443980800022,'{"member":1456074443980800022,"name":"Chi","happiness":{"yelp:dhir_rkB9M9IIvnQ2pwC9e":2.019683837890625,"yelp:ePMdEBLBptRXfLDsg-TPAh":1.1011617183685303,"yelp:VTeahwtBoVJVgv2slIf2K8":0.6274532079696655}}');
CREATE TABLE servers (
    id INTEGER PRIMARY KEY,
    details TEXT NOT NULL DEFAULT '{}',
    left_at REAL
);
INSERT INTO "servers" VALUES(1456074443980800012,'{"area":"demo","centre":[44.182326,-89.902278],"miles":true}',NULL);
CREATE TABLE shared_areas (
    area TEXT NOT NULL,
    server INTEGER NOT NULL,
    PRIMARY KEY (area, server)
);
INSERT INTO "shared_areas" VALUES('demo',1456074443980800012);
CREATE TABLE training_runs (
    area TEXT PRIMARY KEY,
    details TEXT NOT NULL
);
INSERT INTO "training_runs" VALUES('demo','{"finished":"2026-01-07T16:00:00Z","succeeded":true,"outcome":"The model of demo is up to date."}');
CREATE TABLE weeklies (
    id INTEGER PRIMARY KEY,
    server INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    details TEXT NOT NULL
);
INSERT INTO "weeklies" VALUES(8657212291412118,1456074443980800012,'{"id":8657212291412118,"server":1456074443980800012,"channel":1456074443980800015,"host":1456074443980800020,"party":{"seats":[{"member":1456074443980800020,"name":"Ana"},{"member":1456074443980800021,"name":"Ben"}]},"wishes":{"at":"2026-01-11T19:00:00","origin":[44.182326,-89.902278]}}');
CREATE INDEX dinners_by_server ON dinners (server);
CREATE INDEX dinners_by_host ON dinners (host);
CREATE INDEX dinners_outings ON dinners (server, meal_at) WHERE went_to IS NOT NULL;
CREATE INDEX dinners_due ON dinners (due_at) WHERE due_at IS NOT NULL;
CREATE INDEX seats_by_member ON seats (member);
COMMIT;
PRAGMA user_version = 1;
