BEGIN TRANSACTION;
CREATE TABLE corrections (
    server INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    place TEXT NOT NULL,
    changes TEXT NOT NULL,
    PRIMARY KEY (server, place)
);
INSERT INTO "corrections" VALUES(1456074443980800012,'own:396a11dd0a','{"kind":"restaurant","name":"Chi''s Kitchen","categories":["Restaurants","Thai"],"hours":"Mo-Su 11:00-22:00"}');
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
INSERT INTO "dinners" VALUES(1,1167945338642506,1456074443980800012,1456074443980800020,1767834000.0,1767841200.0,'yelp:5Uw4lK9nmL0oCchin04hbU','{"id":1167945338642506,"server":1456074443980800012,"channel":1456074443980800015,"host":null,"party":{},"wishes":{"at":"2026-01-07T19:00:00","origin":[44.182326,-89.902278]},"meal_at":"2026-01-07T19:00:00-06:00","deadline":"2026-01-08T00:00:00Z","stage":"announced","due_at":"2026-01-07T21:00:00-06:00","message":1456074443980800053,"event":1456074443980800058,"miles":true,"source":"demo","picks":[{"place":{"id":"yelp:5Uw4lK9nmL0oCchin04hbU","name":"Blue Shutter Taverna","categories":["Greek","Mediterranean","Restaurants"],"supports":{"step-free":"yes","vegetarian":"yes"},"lat":44.184868,"lon":-89.886366,"address":"179 Teaspoon Row, Little Forking","hours":"Mo-Su 11:30-23:00","price":1,"stars":4.0,"review_count":64},"least":1.1844156980514526,"average":1.228051245212555,"candour":"shared","km":1.2995094060897827,"open":true,"closes":"2026-01-07T23:00:00","hours":"11:30-23:00","order":[{"name":"gyro","basis":"reviews","vegetarian":false,"course":"main"},{"name":"moussaka","basis":"reviews","vegetarian":false,"course":"main"},{"name":"greek salad","basis":"reviews","vegetarian":true,"course":"starter"}],"reasons":["highly rated","praised for its food"],"doubtful":false},{"place":{"id":"yelp:dhir_rkB9M9IIvnQ2pwC9e","name":"Nine Paper Cranes","categories":["Sushi Bars","Japanese","Restaurants"],"supports":{"step-free":"yes","vegetarian":"yes"},"lat":44.195724,"lon":-89.91878,"address":"234 Colander Street, Little Forking","hours":"Tu-Su 12:00-22:30","price":3,"stars":4.5,"review_count":171},"least":1.049880862236023,"average":1.5350447297096252,"candour":"shared","km":1.987572431564331,"open":true,"closes":"2026-01-07T22:30:00","hours":"12:00-22:30","order":[{"name":"spicy tuna roll","basis":"reviews","vegetarian":false,"course":"main"},{"name":"salmon nigiri","basis":"reviews","vegetarian":false,"course":"main"},{"name":"seaweed salad","basis":"reviews","vegetarian":true,"course":"starter"}],"reasons":["highly rated","praised for its food"],"doubtful":false},{"place":{"id":"yelp:ePMdEBLBptRXfLDsg-TPAh","name":"Midnight Walrus Dumpling House","categories":["Chinese","Restaurants"],"supports":{"step-free":"no","vegan":"yes","vegetarian":"yes"},"lat":44.192477,"lon":-89.893116,"address":"236 Whisk Avenue, Little Forking","price":2,"stars":4.5,"review_count":85},"least":0.8253288269042969,"average":1.1205218434333801,"candour":"shared","km":1.3442132472991943,"open":null,"closes":null,"hours":"","order":[{"name":"kung pao chicken","basis":"reviews","vegetarian":false,"course":"main"},{"name":"mapo tofu","basis":"reviews","vegetarian":false,"course":"main"},{"name":"soup dumplings","basis":"reviews","vegetarian":false,"course":"starter"}],"reasons":["highly rated","praised for its food"],"doubtful":false}],"offered":["yelp:5Uw4lK9nmL0oCchin04hbU","yelp:dhir_rkB9M9IIvnQ2pwC9e","yelp:ePMdEBLBptRXfLDsg-TPAh"],"winner":{"place":{"id":"yelp:5Uw4lK9nmL0oCchin04hbU","name":"Blue Shutter Taverna","categories":["Greek","Mediterranean","Restaurants"],"supports":{"step-free":"yes","vegetarian":"yes"},"lat":44.184868,"lon":-89.886366,"address":"179 Teaspoon Row, Little Forking","hours":"Mo-Su 11:30-23:00","price":1,"stars":4.0,"review_count":64},"least":1.1844156980514526,"average":1.228051245212555,"candour":"shared","km":1.2995094060897827,"open":true,"closes":"2026-01-07T23:00:00","hours":"11:30-23:00","order":[{"name":"gyro","basis":"reviews","vegetarian":false,"course":"main"},{"name":"moussaka","basis":"reviews","vegetarian":false,"course":"main"},{"name":"greek salad","basis":"reviews","vegetarian":true,"course":"starter"}],"reasons":["highly rated","praised for its food"],"doubtful":false},"went_to":["yelp:5Uw4lK9nmL0oCchin04hbU","Blue Shutter Taverna"]}');
INSERT INTO "dinners" VALUES(2,6138113508941926,1456074443980800012,1456074443980800020,1767920400.0,1767888000.0,NULL,'{"id":6138113508941926,"server":1456074443980800012,"channel":1456074443980800015,"host":null,"party":{},"wishes":{"at":"2026-01-08T19:00:00","origin":[44.182326,-89.902278]},"meal_at":"2026-01-08T19:00:00-06:00","deadline":"2026-01-08T16:00:00Z","stage":"voting","due_at":"2026-01-08T16:00:00Z","message":1456074443980800061,"miles":true,"source":"demo","picks":[{"place":{"id":"yelp:dhir_rkB9M9IIvnQ2pwC9e","name":"Nine Paper Cranes","categories":["Sushi Bars","Japanese","Restaurants"],"supports":{"step-free":"yes","vegetarian":"yes"},"lat":44.195724,"lon":-89.91878,"address":"234 Colander Street, Little Forking","hours":"Tu-Su 12:00-22:30","price":3,"stars":4.5,"review_count":171},"least":1.0498808681964875,"average":1.766406238079071,"candour":"full","km":1.987572431564331,"open":true,"closes":"2026-01-08T22:30:00","hours":"12:00-22:30","order":[{"name":"spicy tuna roll","basis":"reviews","vegetarian":false,"course":"main"},{"name":"salmon nigiri","basis":"reviews","vegetarian":false,"course":"main"},{"name":"seaweed salad","basis":"reviews","vegetarian":true,"course":"starter"}],"reasons":["highly rated","praised for its food"],"doubtful":false},{"place":{"id":"yelp:ePMdEBLBptRXfLDsg-TPAh","name":"Midnight Walrus Dumpling House","categories":["Chinese","Restaurants"],"supports":{"step-free":"no","vegan":"yes","vegetarian":"yes"},"lat":44.192477,"lon":-89.893116,"address":"236 Whisk Avenue, Little Forking","price":2,"stars":4.5,"review_count":85},"least":0.8253288328647613,"average":1.1639255086580913,"candour":"full","km":1.3442132472991943,"open":null,"closes":null,"hours":"","order":[{"name":"soup dumplings","basis":"reviews","vegetarian":false,"course":"starter"},{"name":"kung pao chicken","basis":"reviews","vegetarian":false,"course":"main"},{"name":"vegetable fried rice","basis":"typical","vegetarian":true,"course":"main"}],"reasons":["highly rated","praised for its food"],"doubtful":false},{"place":{"id":"yelp:aAuOXkq_KuhFYApco-3kNK","name":"Rainy Lighthouse Fish House","categories":["Seafood","Restaurants"],"supports":{"step-free":"yes","vegetarian":"yes"},"lat":44.187124,"lon":-89.890325,"address":"21 Market Square, Little Forking","hours":"Mo-Su 11:30-23:00","price":2,"stars":4.0,"review_count":38},"least":0.562780374288559,"average":0.7318987051645914,"candour":"full","km":1.091731309890747,"open":true,"closes":"2026-01-08T23:00:00","hours":"11:30-23:00","order":[{"name":"lobster roll","basis":"reviews","vegetarian":false,"course":"main"},{"name":"clam chowder","basis":"reviews","vegetarian":false,"course":"starter"},{"name":"key lime pie","basis":"reviews","vegetarian":true,"course":"dessert"}],"reasons":["highly rated","praised for its atmosphere"],"doubtful":false}],"offered":["yelp:dhir_rkB9M9IIvnQ2pwC9e","yelp:ePMdEBLBptRXfLDsg-TPAh","yelp:aAuOXkq_KuhFYApco-3kNK"]}');
CREATE TABLE hyperplanes (
    server INTEGER NOT NULL,
    member INTEGER NOT NULL,
    fitted_to TEXT NOT NULL,
    weights BLOB NOT NULL,
    PRIMARY KEY (server, member),
    FOREIGN KEY (server, member) REFERENCES profiles ON DELETE CASCADE
);
INSERT INTO "hyperplanes" VALUES(1456074443980800012,1456074443980800020,'030fdf04a81f61c829acff1cce52e86b',X'F40B39C079A6883F00000000660E354092FF703F53E5173B6446363B53E5973B376DC238F549F33C7A28CEBBACE56BBC0B66223BDE48863C5871E73A1818BF3B33275E3BD9C3F6BC27D81A3C284E093BF8A2AB3B02AD15BC1240EC3A88EB7BBCEF8CA23A7CEA253CDF10483C413B003CEF5DA5BCF05DA53C36B517BCEEB4FCBB980B3FBD920109BC35B517BC9B0B3FBD56CF5EBD38B517BCBF1FA33C0BFDD8BB55D93D3D62D9BABB1A7214BD4F97943C17FDD8BBBB233DBDF6B4FCBB5B4BCEBCF6DEB93B1A7214BD63A41A3ED39C12BDD39C12BD17F0273D55FE0E3DCBB6483EC23DDF3D8D0AAEBE7C4A9D3FB8751640CA713CBF6F8F2D40AF5CA93F5E9B60BFCF9B18BFC320CA3E2B31F43CD86594BF92BF013E2E385DBEE4BB1C3EEB974ABF19BE933E');
INSERT INTO "hyperplanes" VALUES(1456074443980800012,1456074443980800021,'43ec7c6c6f2cd51fe71b51d1e9071db4',X'0DCA46C032BE8A3F0000000037D4374084A5423FD2381A3BFC10393BD2389A3B7267C5387E9FF13B5BB8A3BCFD730D3C8D29973AF92C3EBB0C9B1CBD92774FBB100CB4BB91F3E03C4CB02DBB2E90C23B3D947DBB1F068DBB6880123BE96FE73B1F95503CA5D80A3CD935973BC5C489BB91C793BCA1C7933C8B7A9DBC3FCA5ABC1446D7BAD958033E8B7A9DBC1446D7BA8B8A39BC867A9DBC2B3F07BCDA27463C32C7E4BC1FB8523B207A35BCFD4E1EBDDC27463CB2A32B3E3FCA5ABC1DBD8CBD5263A2BC1B7A35BC811417BDEF9B22BDEF9B22BDD6766FBCA513063D258D323DBDFC3BBDB046F9BC0401CD3FE5C839C0DD02413DB1F3A5BF70E5AF3E5762253FFA853540289EB63E8CA58DBF3A463E3F5977773EDA31DD3F61031DBF00A55C3E3C87EC3D');
INSERT INTO "hyperplanes" VALUES(1456074443980800012,1456074443980800022,'e49a7e1cc50cc626dab61b3ce3f6fbc3',X'8A3B2AC07FC18C3F00000000F77E3A407F79423F9B751C3B54C03B3B9B759C3B9D44C838342AF5BC9128833C1CC5DABBD4FF283BB8D5CF3B725F993A516B253C868AA03B979E963C5517C43BCF016DBCF0DE5B3C08CD9B3BB10E73BBD98E903AD11BEA39C775CFBB09E2333CF5D5603C6779773C7C7977BC2FD9933C9C7B46BC09D3843C3D90ABBC2FD9933C09D3843C214CAB3C2ED9933C4DBEEBBA1E9C283DD77CBBBCB364EDBC1672DF3D67FBA23D1D9C283D5D3AA4BD9C7B46BC2DB437BD99F52DBC1672DF3D0E0A06BDDA9B4EBCDA9B4EBC66CC8DBCF977523C617BC23CB129003CA4E735BDFE285B3F5831473EBCC24F40A2F78A3F2008AEBFA8941CC0725BEFBE577296BF7C93F93F995725BE56CD5A3F6923893F6B9A993FF896C9BEF6D5733E');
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
INSERT INTO "profiles" VALUES(1456074443980800012,1456074443980800020,'{"yelp_id":"AnaOfLittleForking0001","linked_by_admin":true,"cuisines_elsewhere":{"American (Traditional)":-0.066,"Barbeque":-0.032,"Breakfast & Brunch":-0.012,"Burgers":-0.066,"Chinese":-0.02,"Coffee & Tea":-0.012,"French":0.038,"Greek":-0.015,"Indian":0.043,"Italian":0.012,"Japanese":-0.04,"Korean":0.024,"Mediterranean":-0.015,"Mexican":-0.026,"Middle Eastern":-0.025,"Pizza":-0.038,"Seafood":0.016,"Sushi Bars":-0.04,"Thai":0.141,"Vegan":-0.039,"Vegetarian":-0.039,"Vietnamese":0.038}}');
INSERT INTO "profiles" VALUES(1456074443980800012,1456074443980800021,'{"yelp_id":"BenOfLittleForking0002","linked_by_admin":true,"cuisines_elsewhere":{"American (Traditional)":0.033,"Barbeque":0.101,"Breakfast & Brunch":-0.012,"Burgers":0.033,"Coffee & Tea":-0.012,"Indian":-0.038,"Korean":-0.037,"Mexican":0.158,"Middle Eastern":-0.02,"Pizza":-0.051,"Seafood":-0.02,"Thai":-0.04,"Vegan":-0.037,"Vegetarian":-0.037,"Vietnamese":-0.035},"preferences":{"likes":["Thai"],"avoids":2,"needs":["vegetarian"]},"questions":[{"first":"yelp:CaGH0F8oBqkYtV5eW4jAvc","second":"yelp:93mwEOZwN4nefkwQVGUYTO","winner":null}]}');
INSERT INTO "profiles" VALUES(1456074443980800012,1456074443980800022,'{"yelp_id":"-ChiOfLittleForking003","linked_by_admin":true,"cuisines_elsewhere":{"American (Traditional)":0.008,"Barbeque":-0.036,"Breakfast & Brunch":0.018,"Burgers":0.008,"Chinese":0.041,"Coffee & Tea":0.018,"French":0.015,"Greek":0.029,"Indian":-0.039,"Italian":-0.025,"Japanese":0.114,"Korean":0.071,"Mediterranean":0.029,"Mexican":-0.051,"Middle Eastern":-0.037,"Pizza":-0.037,"Seafood":-0.005,"Sushi Bars":0.114,"Thai":-0.027,"Vegan":-0.017,"Vegetarian":-0.017,"Vietnamese":-0.022},"vetoes":["own:396a11dd0a"]}');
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
INSERT INTO "seats" VALUES(1167945338642506,1456074443980800020,'{"member":1456074443980800020,"name":"Ana","happiness":{"yelp:5Uw4lK9nmL0oCchin04hbU":1.1844156980514526,"yelp:dhir_rkB9M9IIvnQ2pwC9e":1.049880862236023,"yelp:ePMdEBLBptRXfLDsg-TPAh":0.8253288269042969},"owed":0.043635547161102295}');
INSERT INTO "seats" VALUES(1167945338642506,1456074443980800021,'{"member":1456074443980800021,"name":"Ben","happiness":{"yelp:5Uw4lK9nmL0oCchin04hbU":1.2716867923736572,"yelp:dhir_rkB9M9IIvnQ2pwC9e":2.0202085971832275,"yelp:ePMdEBLBptRXfLDsg-TPAh":1.4157148599624634},"owed":-0.043635547161102295}');
INSERT INTO "seats" VALUES(6138113508941926,1456074443980800020,'{"member":1456074443980800020,"name":"Ana","vote":"yelp:ePMdEBLBptRXfLDsg-TPAh","happiness":{"yelp:dhir_rkB9M9IIvnQ2pwC9e":1.0498808681964875,"yelp:ePMdEBLBptRXfLDsg-TPAh":0.8253288328647613,"yelp:aAuOXkq_KuhFYApco-3kNK":0.8235185205936432}}');
INSERT INTO "seats" VALUES(6138113508941926,1456074443980800021,'{"member":1456074443980800021,"name":"Ben","happiness":{"yelp:dhir_rkB9M9IIvnQ2pwC9e":2.0202087700366973,"yelp:ePMdEBLBptRXfLDsg-TPAh":1.4157149136066436,"yelp:aAuOXkq_KuhFYApco-3kNK":0.562780374288559}}');
INSERT INTO "seats" VALUES(6138113508941926,1456074443980800022,'{"member":1456074443980800022,"name":"Chi","happiness":{"yelp:dhir_rkB9M9IIvnQ2pwC9e":2.2291290760040283,"yelp:ePMdEBLBptRXfLDsg-TPAh":1.2507327795028687,"yelp:aAuOXkq_KuhFYApco-3kNK":0.8093972206115723}}');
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
    due_at REAL NOT NULL,
    details TEXT NOT NULL
);
INSERT INTO "weeklies" VALUES(4191945061525399,1456074443980800012,1767801600.0,'{"id":4191945061525399,"server":1456074443980800012,"channel":1456074443980800015,"host":1456074443980800020,"party":{"seats":[{"member":1456074443980800020,"name":"Ana"},{"member":1456074443980800021,"name":"Ben"}]},"wishes":{"at":"2026-01-11T19:00:00","origin":[44.182326,-89.902278]},"due_at":"2026-01-07T16:00:00Z"}');
CREATE INDEX dinners_by_server ON dinners (server);
CREATE INDEX dinners_by_host ON dinners (host);
CREATE INDEX dinners_outings ON dinners (server, meal_at) WHERE went_to IS NOT NULL;
CREATE INDEX dinners_due ON dinners (due_at) WHERE due_at IS NOT NULL;
CREATE INDEX seats_by_member ON seats (member);
COMMIT;
PRAGMA user_version = 1;
